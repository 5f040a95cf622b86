"""Runs the real Gemini CLI against a scripted Gemini API. See offline_host.py."""

import json
import shutil

from tests.support.needs import need
from tests.support.offline_host import MODULES, URL, OfflineHost

READY = {"await": "Type your message"}
ESCAPE = {"press": "\x1b"}

_USAGE = {"promptTokenCount": 3300, "candidatesTokenCount": 20}
_OFFLINE = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
}


class Driver(OfflineHost):
    name = "gemini"

    def __init__(self, program, **settings):
        super().__init__(program)
        self.script = next(MODULES.glob("@google/gemini-cli/bundle/gemini.js"), "Gemini CLI")
        need(self.script, "node")
        self.settings = program.home / ".gemini/settings.json"
        for section, values in _OFFLINE.items():
            settings[section] = values | settings.get(section, {})
        program.write(self.settings, json.dumps(settings, indent=2))

    @staticmethod
    def tool(name, /, **arguments):
        return {"content": [{"functionCall": {"name": name, "args": arguments}}]}

    @staticmethod
    def fail(status, kind, message):
        return {"error": {"code": status, "status": kind, "message": message}}

    def read(self, path):
        return self.tool("read_file", file_path=str(path))

    def write(self, path, content):
        return self.tool("write_file", file_path=str(path), content=content)

    def edit(self, path, old, new, **options):
        strings = {"old_string": old, "new_string": new, "instruction": "Change it."}
        return self.tool("replace", file_path=str(path), **strings, **options)

    def shell(self, command):
        return self.tool("run_shell_command", command=command)

    def markdown_tool(self, name, **arguments):
        return self.tool(f"mcp_mdsel_{name}", **arguments)

    @staticmethod
    def lane(path, headers, body):
        """No header says what a request is for."""
        groups = body.get("tools", [])
        tools = {tool["name"] for group in groups for tool in group.get("functionDeclarations", [])}
        if tools:
            return "sub" if "complete_task" in tools else "main"
        summarises = "<state_snapshot>" in json.dumps(body.get("systemInstruction"))
        return "compact" if summarises else "side"

    @classmethod
    def answer(cls, turn, request):
        if ":countTokens" in request["path"]:
            count = {"totalTokens": len(json.dumps(request["body"])) // 4}
            return 200, "application/json", json.dumps(count)
        turn = turn or cls._unscripted(request["lane"])
        if "error" in turn:
            return turn["error"]["code"], "application/json", json.dumps({"error": turn["error"]})
        usage = _USAGE | turn.get("usage", {})
        usage["totalTokenCount"] = usage["promptTokenCount"] + usage["candidatesTokenCount"]
        candidate = {"content": {"role": "model", "parts": turn["content"]}, "finishReason": "STOP"}
        content = json.dumps({"candidates": [candidate], "usageMetadata": usage})
        if ":streamGenerateContent" in request["path"]:
            return 200, "text/event-stream", f"data: {content}\n\n"
        return 200, "application/json", content

    @classmethod
    def _unscripted(cls, lane):
        if lane == "sub":
            return cls.tool("complete_task", result={"response": "ok"})
        texts = {"main": "ok", "compact": "<state_snapshot>Short.</state_snapshot>", "side": "{}"}
        return cls.say(texts[lane])

    def install(self, *flags):
        """The host writes the same when the user trusts the folder."""
        trust = {str(self.program.project): "TRUST_FOLDER"}
        self.program.write(self.settings.with_name("trustedFolders.json"), json.dumps(trust))
        return super().install(*flags)

    def environment(self):
        return super().environment() | {
            "GEMINI_API_KEY": "dummy-key",
            "GOOGLE_GEMINI_BASE_URL": URL,
            "GEMINI_CLI_NO_RELAUNCH": "true",  # It would start twice, only to get a larger heap.
        }

    def argv(self, approval="yolo"):
        """Headless, a tool that needs approval is not offered at all."""
        node = shutil.which("node", path="/usr/bin:/bin")
        return [node, self.script, "--model", "gemini-2.5-pro", "--approval-mode", approval]

    def commands(self, prompts, **options):
        return [
            [*self.argv(**options), *(["--resume", "latest"] if later else []), f"--prompt={text}"]
            for later, text in enumerate(prompts)
        ]

    def interact(self, script, turns=(), **options):
        """Run the terminal interface, and take the steps once it is ready."""
        return self.in_terminal(self.argv(**options), [READY, *script], turns)
