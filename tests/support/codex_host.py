"""Runs the project's copy of Codex against a scripted Responses API.

Current models reach their tools through JavaScript. The mock then wraps each call in a script, so
one list of turns suits every model.
"""

import json
import subprocess
from contextlib import contextmanager

from tests.support.needs import need
from tests.support.offline_host import MODULES, URL, OfflineHost

CODEX = next(MODULES.glob("@openai/codex-*/vendor/*/bin/codex"), MODULES / "@openai/codex")

# Given on the command line, so that the user's config is only what `install` and Codex write.
_SETTINGS = (
    'model_provider="mock"',
    "check_for_update_on_startup=false",
    "analytics.enabled=false",
    "features.plugins=false",
    'model_providers.mock.name="mock"',
    f'model_providers.mock.base_url="{URL}/v1"',
    'model_providers.mock.env_key="MOCK_API_KEY"',
    'model_providers.mock.wire_api="responses"',
)
_OPTIONS = [word for setting in _SETTINGS for word in ("-c", setting)]
_USAGE = {"input_tokens": 3300, "output_tokens": 20}


class Driver(OfflineHost):
    name = "codex"
    sign = "$"

    def __init__(self, program):
        need(CODEX)
        super().__init__(program)
        self.folder = program.home / ".codex"

    @staticmethod
    def tool(name, given):
        """A name may have a namespace in front, as in "collaboration.spawn_agent"."""
        return {"content": [{"name": name, "input": given}]}

    @staticmethod
    def fail(status, code, message):
        """With status 200 the error comes inside the stream, as an overflow does."""
        return {"status": status, "error": {"type": code, "code": code, "message": message}}

    def patch(self, *lines):
        return self.tool("apply_patch", "\n".join(["*** Begin Patch", *lines, "*** End Patch\n"]))

    def read(self, path):
        return self.shell(f"cat '{path}'")

    def write(self, path, content):
        return self.patch(f"*** Add File: {path}", *_signed("+", content))

    def edit(self, path, old, new):
        return self.patch(f"*** Update File: {path}", "@@", *_signed("-", old), *_signed("+", new))

    def shell(self, command, **options):
        return self.tool("exec_command", {"cmd": command, "login": False, **options})

    def markdown_tool(self, name, **arguments):
        return self.tool(f"mcp__mdsel.{name}", arguments)

    @staticmethod
    def lane(path, headers, body):
        about = json.loads(headers.get("x-codex-turn-metadata", "{}"))
        if about.get("request_kind") == "compaction":
            return "compact"
        if "x-openai-subagent" in headers:
            return "sub"
        return "side" if path != "/v1/responses" or "format" in body.get("text", {}) else "main"

    @staticmethod
    def answer(turn, request):
        turn = turn or Driver.say("ok")
        if turn.get("status", 200) != 200:
            return turn["status"], "application/json", json.dumps({"error": turn["error"]})
        stream = "".join(
            f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n"
            for name, data in _events(turn, request)
        )
        return 200, "text/event-stream", stream

    def install(self, *flags):
        done = super().install(*flags)
        self.trust_hooks()
        return done

    def environment(self):
        return super().environment() | {"MOCK_API_KEY": "dummy-key"}

    def commands(self, prompts, flags=()):
        argv = [CODEX, "exec", *_OPTIONS, "--json", "--skip-git-repo-check"]
        argv += ["--sandbox", "workspace-write", *flags]
        return [
            [*argv, *(["resume", "--last"] if number else []), "--", prompt]
            for number, prompt in enumerate(prompts)
        ]

    def interactive(self, script, turns=()):
        argv = [CODEX, *_OPTIONS, "--no-daemon", "--sandbox", "workspace-write"]
        return self.in_terminal(argv, script, turns)

    def hooks(self, *, may_warn=False):
        """What Codex itself lists for the project: each hook's key, command, hash and trust."""
        with self._app_server() as ask:
            return self._listed(ask, may_warn=may_warn)

    def trust_hooks(self):
        """Have Codex record the user's consent, by the requests that "Trust all" makes."""
        with self._app_server() as ask:
            state = {
                hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in self._listed(ask)
            }
            self._write(ask, "hooks.state", state)

    def set(self, key, value):
        """Have Codex change the user's config."""
        with self._app_server() as ask:
            self._write(ask, key, value)

    def trust_project(self):
        self.set("projects", {str(self.program.project): {"trust_level": "trusted"}})

    def _listed(self, ask, *, may_warn=False):
        (listed,) = ask("hooks/list", cwds=[str(self.program.project)])["data"]
        assert listed["errors"] == []
        assert may_warn or listed["warnings"] == []
        return listed["hooks"]

    @staticmethod
    def _write(ask, key, value):
        ask(
            "config/batchWrite", edits=[{"keyPath": key, "value": value, "mergeStrategy": "upsert"}]
        )

    @contextmanager
    def _app_server(self):
        isolate = ["unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"]
        with subprocess.Popen(
            [*isolate, CODEX, "app-server", *_OPTIONS],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            cwd=self.program.project,
            env=self.environment(),
        ) as server:

            def ask(method, **params):
                request = {"id": method, "method": method, "params": params}
                print(json.dumps(request), file=server.stdin, flush=True)
                reply = next(it for it in map(json.loads, server.stdout) if it.get("id") == method)
                assert "result" in reply, reply
                return reply["result"]

            try:
                ask("initialize", clientInfo={"name": "tests", "version": "1"})
                yield ask
            finally:
                server.kill()


def _signed(sign, text):
    return [sign + line for line in text.splitlines()]


def _events(turn, request):
    response = {"id": f"resp_{request['serial']}"}
    yield "response.created", {"response": response}
    if "error" in turn:
        yield "response.failed", {"response": {**response, "error": turn["error"]}}
        return
    for index, block in enumerate(turn["content"]):
        item = _item(block, f"{request['serial']}_{index}", _offered(request["body"]))
        yield "response.output_item.done", {"output_index": index, "item": item}
    usage = _USAGE | turn.get("usage", {})
    usage["total_tokens"] = usage["input_tokens"] + usage["output_tokens"]
    yield "response.completed", {"response": {**response, "usage": usage}}


def _offered(body):
    """The names of the tools that the model may call without a script."""
    tools = [tool for holder in (body, *body["input"]) for tool in holder.get("tools") or []]
    return {inner.get("name") for outer in tools for inner in outer.get("tools", [outer])}


def _item(block, serial, offered):
    if "text" in block:
        content = [{"type": "output_text", "text": block["text"]}]
        return {"type": "message", "id": f"msg_{serial}", "role": "assistant", "content": content}
    namespace, _, name = block["name"].rpartition(".")
    given = block["input"]
    if "exec" in offered and name not in offered:
        function = block["name"].replace(".", "__")
        namespace, name, given = "", "exec", f"text(await tools.{function}({json.dumps(given)}))"
    call = {"call_id": f"call_{serial}", "name": name}
    call |= {"namespace": namespace} if namespace else {}
    if isinstance(given, str):
        return {"type": "custom_tool_call", "input": given, **call}
    return {"type": "function_call", "arguments": json.dumps(given), **call}
