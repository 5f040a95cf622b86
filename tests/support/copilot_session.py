"""A session of Copilot CLI without the host: its captured payloads, and a transcript."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from tests.support.program import DATA

PAYLOADS = DATA / "payloads/copilot"
SUBAGENT = "6523a853-2512-477d-8c28-eb5b375e6c85"

_START = datetime(2026, 12, 25, tzinfo=UTC)
_FIELDS = {"decision", "reason", "additionalContext", "modifiedResult", "modifiedPrompt"}
_FIELDS |= {"permissionDecision", "permissionDecisionReason"}


@dataclass
class Answer:
    user: str
    fields: dict

    @classmethod
    def parse(cls, stdout):
        lines = [json.loads(line) for line in stdout.split("\n") if line]
        user = lines.pop(0)["message"] if lines and lines[0].get("type") == "progress" else ""
        (fields,) = lines or [{}]
        assert set(fields) <= _FIELDS
        return cls(user, fields)

    def _reason(self, key, decision, reason):
        return self.fields[reason] if self.fields.get(key) == decision else ""

    @property
    def model(self):
        return self.fields.get("additionalContext", "")

    @property
    def denied(self):
        return self._reason("permissionDecision", "deny", "permissionDecisionReason")

    @property
    def asked(self):
        return self._reason("permissionDecision", "ask", "permissionDecisionReason")

    @property
    def blocked(self):
        return self._reason("decision", "block", "reason")

    @property
    def output(self):
        return self.fields.get("modifiedResult", {}).get("textResultForLlm", "")

    @property
    def silent(self):
        return not (self.user or self.fields)


class Session:
    def __init__(self, program, name="session-1"):
        self.program, self.name, self.ticks = program, name, 0
        self.folder = program.home / ".copilot/session-state" / name
        self.transcript = program.write(self.folder / "events.jsonl")
        program.env |= {"COPILOT_PROJECT_DIR": program.project, "TMPDIR": program.home / "tmp"}

    def tick(self):
        self.ticks += 1
        moment = _START + timedelta(seconds=self.ticks)
        return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def row(self, kind, /, agent="", **data):
        row = {"type": kind, "data": data, "timestamp": self.tick(), "id": f"row-{self.ticks}"}
        with self.transcript.open("a") as file:
            print(json.dumps(row | ({"agentId": agent} if agent else {})), file=file)
        return row["timestamp"]

    def payload(self, case, **fields):
        """A captured payload, moved to this session and to the present."""
        text = (PAYLOADS / f"{case}.json").read_text()
        given = json.loads(text)
        main = given.get("parent_agent_id") or given.get("session_id") or given["sessionId"]
        text = text.replace(main, self.name).replace(
            "/home/user/project", str(self.program.project)
        )
        moved = json.loads(text.replace("/home/user", str(self.program.home)))
        return moved | {"timestamp": self.row("hook.start")} | fields

    def deliver(self, payload, flags=("--host", "copilot"), **env):
        done = self.program.run("hook", *flags, stdin=json.dumps(payload, default=str), env=env)
        assert (done.code, done.stderr) == (0, "")
        return Answer.parse(done.stdout)

    def send(self, case, **fields):
        return self.deliver(self.payload(case, **fields))

    def before(self, tool, tool_input):
        return self.send("PreToolUse.Read", tool_name=tool, tool_input=tool_input)

    def after(self, tool, tool_input, output=""):
        result = {"result_type": "success", "text_result_for_llm": output}
        fields = {"tool_name": tool, "tool_input": tool_input, "tool_result": result}
        return self.send("PostToolUse.Read", **fields)

    def prompt(self, text):
        answer = self.send("UserPromptSubmit.plain", prompt=text)
        self.row("user.message", content=text)
        return answer

    def stop(self, reply="Some progress.", *, continued=False):
        self.row("assistant.message", content=reply)
        return self.send("Stop.hook-active" if continued else "Stop.plain")


def logged(program, hook, kind="actions"):
    hooks = [each for call in program.log() for each in call["hooks"] if each["name"] == hook]
    return [action for each in hooks for action in each.get(kind, [])]
