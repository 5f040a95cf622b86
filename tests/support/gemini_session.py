"""Plays Gemini CLI's part: sends its captured payloads, and writes the files that it would."""

import json
from datetime import UTC, datetime, timedelta

from tests.support.program import DATA

WINDOW = 1_048_576
NO_TEXT = "[no response text]"


def captured(name):
    return json.loads((DATA / f"payloads/gemini/{name}.json").read_text())


def context(answer):
    """What the model is told beside a prompt or a result that stays as it is."""
    assert "decision" not in answer.json
    return answer.model


def refusal(answer):
    return answer.json["reason"] if answer.json.get("decision") == "deny" else ""


class Session:
    def __init__(self, program):
        self.program, self.id, self.in_terminal = program, "session-1", False
        self.folder = program.home / ".gemini/tmp/project"
        self.transcript = program.write(self.folder / "chats/first.jsonl")
        self.replies, self.typed, self.ticks = [], [], 0
        program.env["GEMINI_PROJECT_DIR"] = program.project

    def now(self):
        self.ticks += 1
        time = datetime(2026, 12, 25, tzinfo=UTC) + timedelta(seconds=self.ticks)
        return time.strftime("%Y-%m-%dT%H:%M:%S.000Z")

    def settings(self, content):
        return self.program.write(self.program.home / ".gemini/settings.json", json.dumps(content))

    def payload(self, name, **fields):
        text = json.dumps(captured(name)).replace("/home/user/project", str(self.program.project))
        own = {"session_id": self.id, "transcript_path": self.transcript, "timestamp": self.now()}
        return json.loads(text) | own | fields

    def send(self, name, **fields):
        payload = json.dumps(self.payload(name, **fields), default=str)
        answer = self.program.run("hook", "--host", "gemini", stdin=payload)
        assert (answer.code, answer.stderr) == (0, "")
        return answer

    def row(self, kind, content, **fields):
        row = {"id": f"row-{self.ticks}", "timestamp": self.now(), "type": kind, "content": content}
        with self.transcript.open("a") as file:
            print(json.dumps(row | fields, separators=(",", ":")), file=file)

    def model(self, text="", tokens=3000, **fields):
        self.row("gemini", text, tokens={"total": tokens}, model="gemini-2.5-pro", **fields)
        self.replies += [text] if text else []

    def compress(self):
        self.row("user", [{"text": "<scratchpad>Notes.</scratchpad><state_snapshot>"}])
        self.row("gemini", [{"text": "Got it. Thanks for the additional context!"}])

    def start(self, source="startup", *, in_terminal=False):
        self.in_terminal = in_terminal
        return self.send(f"SessionStart.{source}")

    def prompt(self, text):
        """The user's."""
        self.replies = []
        if self.in_terminal:
            self.typed.append({"sessionId": self.id, "message": text, "timestamp": self.now()})
            self.program.write(self.folder / "logs.json", json.dumps(self.typed, indent=2))
        return self.send("BeforeAgent.plain", prompt=text)

    def go_on(self, reason):
        """Some hook has blocked the end of the turn."""
        if self.in_terminal:
            self.row("warning", f"Agent execution blocked: {reason}")
        return self.send("BeforeAgent.continuation", prompt=reason)

    def end_turn(self):
        return self.send("AfterAgent.plain", prompt_response="\n".join(self.replies) or NO_TEXT)

    def stop(self, text="Done.", **fields):
        self.model(text, **fields)
        return self.end_turn()

    def fail(self, message):
        self.row("error", f"[API Error: {message}]")
        return self.end_turn()

    def before(self, tool, **given):
        return self.send("BeforeTool.read_file", tool_name=tool, tool_input=given)

    def after(self, tool, response=None, **given):
        response = response or {"llmContent": "Fine."}
        return self.send(
            "AfterTool.read_file", tool_name=tool, tool_input=given, tool_response=response
        )

    def work(self):
        return self.send("AfterTool.run_shell_command")

    def logged(self, hook, key="actions"):
        entries = [each for call in self.program.log() for each in call["hooks"]]
        return [action for each in entries if each["name"] == hook for action in each.get(key, [])]
