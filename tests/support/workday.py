"""A short session that gives every family of hooks something to do, with all of them on."""

import json
from dataclasses import dataclass

from tests.support import flow
from tests.support.program import Answer

PROOF = "theorem swap (a b : Nat) : a + b = b + a := by\n  omega\n"
LONG_OUTPUT = "".join(f"line {number}\n" for number in range(3000))


def furnish(program):
    program.write("guide.md", "word " * 300)
    program.write("src/README.md", "Each module has one job.\n")
    program.write("src/app.py", "total = 1\n")
    program.write("A.lean", PROOF)


def sorry_edit(program, name="A.lean"):
    return {"file_path": program.project / name, "old_string": "omega", "new_string": "sorry"}


def read(program, name="src/app.py", **fields):
    return program.after("Read", {"file_path": program.project / name}, **fields)


@dataclass
class Day:
    start: Answer
    prompt: Answer
    markdown: Answer
    source: Answer
    sorry: Answer
    landed: Answer
    editor: Answer
    output: Answer
    stop: Answer

    @property
    def answers(self):
        return list(vars(self).values())

    @property
    def told_user(self):
        return "\n".join(answer.user for answer in self.answers)

    @property
    def everything(self):
        return json.dumps([answer.json for answer in self.answers], ensure_ascii=False)


def live(program, **fields):
    """Send the session's events, and check what must hold whatever has gone wrong around it."""
    edit = sorry_edit(program)
    day = Day(
        start=flow.start(program, "startup", **fields),
        prompt=program.prompt("[plan] tidy the proofs", **fields),
        markdown=program.before("Read", {"file_path": program.project / "guide.md"}, **fields),
        source=read(program, **fields),
        sorry=program.before("Edit", edit, **fields),
        landed=program.after("Edit", edit, {"originalFile": PROOF}, **fields),
        editor=program.before("Bash", {"command": "vim a"}, **fields),
        output=program.after("Bash", {"command": "make"}, {"stdout": LONG_OUTPUT}, **fields),
        stop=flow.stop(program, **fields),
    )
    assert "no hook ran" not in day.told_user
    assert "swap" in day.sorry.denied
    assert "swap" in day.landed.blocked
    assert not day.stop.blocked
    assert (program.project / "A.lean").read_text() == PROOF
    for answer in day.answers:
        assert answer.json.get("continue", True)
        assert answer.specific.get("permissionDecision", "deny") == "deny"
        assert "updatedInput" not in answer.specific
    if shortened := day.output.specific.get("updatedToolOutput"):
        with open(shortened["stdout"].partition(" whole in ")[2].partition("]\n")[0]) as saved:
            assert saved.read() == LONG_OUTPUT
    return day


def assert_hooks_without_memory_work(day):
    assert "plan mode" in day.prompt.model
    assert "mdsel_index" in day.markdown.model
    assert "vim" in day.editor.denied


def assert_all_hooks_work(day):
    assert_hooks_without_memory_work(day)
    assert "one job" in day.source.model
    assert "updatedToolOutput" in day.output.specific
