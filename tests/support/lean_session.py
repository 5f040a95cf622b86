"""An agent at work on Lean files: each step sends the events that Claude Code would."""

import json
import re
from dataclasses import dataclass

from tests.support.program import DATA, Answer, Program

CASES, TARGET_CASES = (
    [json.loads(line) for line in (DATA / name).read_text().splitlines()]
    for name in ("lean-cases.jsonl", "lean-target-cases.jsonl")
)
BLOCKED = "[math-forge] BLOCKED:"
WARNING = "[math-forge] WARNING:"


def theorem(name="swap", proof="omega", statement="(a b : Nat) : a + b = b + a"):
    return f"theorem {name} {statement} := by\n  {proof}\n"


@dataclass
class Agent:
    program: Program
    name: str = "A.lean"
    events: tuple = ("before", "after")

    @property
    def path(self):
        return self.program.project / self.name

    def given(self, text):
        """The file is there before the session, or the user changes it."""
        self.program.write(self.name, text)
        return self

    def read(self):
        return self.program.after("Read", {"file_path": self.path})

    def edit(self, old, new, **fields):
        """Return the refusal, or else the answer after the edit."""
        text = self.path.read_bytes().decode()
        assert old in text
        arguments = {"file_path": self.path, "old_string": old, "new_string": new}
        return self._change("Edit", arguments, text, text.replace(old, new, 1), fields)

    def write(self, content, **fields):
        text = self.path.read_bytes().decode() if self.path.exists() else None
        arguments = {"file_path": self.path, "content": content}
        return self._change("Write", arguments, text, content, fields)

    def _change(self, tool, arguments, old, new, fields):
        answer = Answer(0, "", "")
        if "before" in self.events:
            answer = self.program.before(tool, arguments, **fields)
            if answer.denied:
                return answer
        self.given(new)
        if "after" in self.events:
            response = {"originalFile": old, "type": "create" if old is None else "update"}
            answer = self.program.after(tool, arguments, response, **fields)
        return answer

    def shell(self, result=None, command="python3 fix.py"):
        """Run a command that leaves `result` in the file, and return the answer after it."""
        assert self.program.before("Bash", {"command": command}).silent
        if result is not None:
            self.given(result)
        return self.program.after("Bash", {"command": command}, {"stdout": "", "stderr": ""})


def refusal(answer):
    return answer.denied or answer.blocked


def rules_in(answer):
    return re.findall(r"\(rule ([\w-]+)\)", answer.model)
