"""The real Copilot CLI, in its offline mode, against a scripted Chat Completions API."""

import fcntl
import json
import subprocess
import tempfile
from functools import cache

from tests.support.needs import need
from tests.support.offline_host import MODULES, URL, OfflineHost
from tests.support.program import ROOT

CLAUDE, GPT = "claude-sonnet-4.5", "gpt-5.4"  # The model's name decides the tools for editing.

_BINARY = next(MODULES.glob("@github/copilot-linux-*/copilot"), MODULES / "@github/copilot-linux")
_CACHE = ROOT / "dist/copilot-cache"
_OFFLINE = {"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false"}
_USAGE = {"prompt_tokens": 3300, "completion_tokens": 20}


@cache
def _unpacked():
    """The host unpacks 237 MB on its first start. One process does that, and the others wait."""
    _CACHE.mkdir(parents=True, exist_ok=True)
    with (_CACHE / "lock").open("w") as lock, tempfile.TemporaryDirectory() as home:
        fcntl.flock(lock, fcntl.LOCK_EX)
        env = {"HOME": home, "XDG_CACHE_HOME": str(_CACHE), "PATH": "/usr/bin:/bin", **_OFFLINE}
        argv = ["unshare", "--map-root-user", "--net", _BINARY, "--version"]
        subprocess.run(argv, env=env, cwd=home, check=True, capture_output=True)
    return _CACHE


class Driver(OfflineHost):
    name = "copilot"

    def __init__(self, program):
        need(_BINARY)
        super().__init__(program)
        self.binary = _BINARY
        self.folder = program.home / ".copilot"

    @staticmethod
    def tool(name, /, **arguments):
        return {"content": [{"name": name, "input": arguments}]}

    @staticmethod
    def fail(status, code, message):
        return {"status": status, "error": {"type": code, "code": code, "message": message}}

    def read(self, path):
        return self.tool("view", path=str(path))

    def write(self, path, content):
        return self.tool("create", path=str(path), file_text=content)

    def edit(self, path, old, new):
        return self.tool("edit", path=str(path), old_str=old, new_str=new)

    def patch(self, text):
        return self.tool("apply_patch", input=text)

    def shell(self, command, **options):
        return self.tool("bash", command=command, description="run it", **options)

    def markdown_tool(self, name, **arguments):
        return self.tool(f"mdsel-{name}", **arguments)

    @staticmethod
    def lane(path, headers, body):
        kind = headers.get("x-interaction-type", "")
        if "compaction" in kind:
            return "compact"
        if "subagent" in kind:
            return "sub"
        return "main" if body.get("tools") else "side"

    @staticmethod
    def answer(turn, request):
        turn, body = turn or OfflineHost.say("ok"), request["body"]
        if "error" in turn:
            return turn["status"], "application/json", json.dumps({"error": turn["error"]})
        usage = _USAGE | turn.get("usage", {})
        usage["total_tokens"] = usage["prompt_tokens"] + usage["completion_tokens"]
        message, streamed = _message(turn, request["serial"]), body.get("stream")
        choice = {"index": 0, "delta" if streamed else "message": message}
        choice["finish_reason"] = "tool_calls" if "tool_calls" in message else "stop"
        answer = {"id": f"chat_{request['serial']}", "created": 1, "model": body.get("model")}
        answer["object"] = "chat.completion.chunk" if streamed else "chat.completion"
        text = json.dumps(answer | {"choices": [choice], "usage": usage})
        if streamed:
            return 200, "text/event-stream", f"data: {text}\n\ndata: [DONE]\n\n"
        return 200, "application/json", text

    def trust(self):
        """Answer the host's question about the project's folder with yes."""
        trusted = {"trustedFolders": [str(self.program.project)]}
        self.program.write(self.folder / "config.json", json.dumps(trusted))

    def install(self, *flags):
        self.trust()
        return super().install(*flags)

    def environment(self):
        provider = {"COPILOT_PROVIDER_BASE_URL": f"{URL}/v1", "COPILOT_PROVIDER_API_KEY": "dummy"}
        return super().environment() | _OFFLINE | provider | {"XDG_CACHE_HOME": str(_unpacked())}

    def argv(self, *, model=CLAUDE, flags=("--allow-all-tools",)):
        return [self.binary, "--model", model, *flags]

    def commands(self, prompts, **options):
        return [
            [*self.argv(**options), *["--continue"] * bool(at), f"--prompt={prompt}"]
            for at, prompt in enumerate(prompts)
        ]


def _message(turn, serial):
    text = "".join(block.get("text", "") for block in turn["content"])
    calls = [
        {
            "index": at,
            "id": f"call_{serial}_{at}",
            "type": "function",
            "function": {"name": call["name"], "arguments": json.dumps(call["input"])},
        }
        for at, call in enumerate(block for block in turn["content"] if "name" in block)
    ]
    return {"role": "assistant", "content": text} | ({"tool_calls": calls} if calls else {})
