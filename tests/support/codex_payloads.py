"""A Codex session made of captured payloads. Every answer is held to the host's schemas."""

import json

from tests.support.program import DATA

PAYLOADS = DATA / "payloads/codex"
_BLOCKING = {"decision", "reason"}
_CONTEXT = {"hookSpecificOutput", "hookEventName", "additionalContext"}
# The keys that we may use beside `systemMessage`. A real-host test finds each in the schemas.
KEYS = {
    "SessionStart": _CONTEXT,
    "UserPromptSubmit": _CONTEXT | _BLOCKING,
    "PreToolUse": _CONTEXT | {"permissionDecision", "permissionDecisionReason"},
    "PostToolUse": _CONTEXT,
    "SubagentStart": _CONTEXT,
    "SubagentStop": _BLOCKING,
    "Stop": _BLOCKING,
    "PermissionRequest": set(),
    "PreCompact": set(),
    "Interrupt": set(),
}


def captured(name):
    return json.loads((PAYLOADS / f"{name}.json").read_text())


def patch_text(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch\n"])


def update(path, old, new):
    return patch_text(f"*** Update File: {path}", "@@", f"-{old}", f"+{new}")


class Session:
    def __init__(self, program):
        self.program = program
        self.transcript = program.home / "rollout.jsonl"

    def send(self, name, /, **fields):
        here = {"session_id": "session-1", "cwd": self.program.project}
        payload = captured(name) | here | {"transcript_path": self.transcript} | fields
        stdin = json.dumps(payload, default=str)
        answer = self.program.run("hook", "--host", "codex", stdin=stdin)
        assert (answer.code, answer.stderr) == (0, "")
        if answer.stdout:
            assert {*answer.json, *answer.specific} - {"systemMessage"} <= KEYS[name.split(".")[0]]
        return answer

    def prompt(self, text):
        return self.send("UserPromptSubmit.plain", prompt=text)

    def stop(self, reply="done"):
        return self.send("Stop.plain", last_assistant_message=reply)

    def before_shell(self, line, **fields):
        return self.send("PreToolUse.Bash", tool_input={"command": line}, **fields)

    def after_shell(self, line, output="", **fields):
        fields |= {"tool_input": {"command": line}, "tool_response": output}
        return self.send("PostToolUse.Bash", **fields)

    def before_patch(self, patch, **fields):
        fields |= {"tool_input": {"command": patch}, "tool_use_id": "exec-1"}
        return self.send("PreToolUse.apply_patch-update", **fields)

    def after_patch(self, patch):
        fields = {"tool_input": {"command": patch}, "tool_use_id": "exec-1"}
        return self.send("PostToolUse.apply_patch-update", **fields)

    def write_transcript(self, rows, *changes):
        """Write the first rows of a captured one, with each pair of texts exchanged."""
        lines = (PAYLOADS / "transcript.usage.jsonl").read_text().splitlines(keepends=True)
        content = "".join(lines[:rows])
        for old, new in changes:
            assert old in content
            content = content.replace(old, new)
        self.transcript.write_text(content)

    def logged(self, hook):
        """The hook's latest record in the log that has any action."""
        records = [each for call in self.program.log() for each in call["hooks"]]
        return [each for each in records if each["name"] == hook and len(each) > 2][-1]
