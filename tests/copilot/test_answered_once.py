"""Copilot CLI runs every entry of ours in turn, Claude Code's too."""

import json

import pytest

from tenterhook.hooks.mdsel_reminder import REMINDER

OWN, CLAUDE_CODES = ("--host", "copilot"), ()


@pytest.fixture
def read(session, program):
    long = program.write("long.md", "word " * 300)
    return lambda: session.payload("PreToolUse.Read", tool_input={"path": long})


@pytest.mark.parametrize("first", [OWN, CLAUDE_CODES], ids=["its own", "Claude Code's"])
def test_the_first_entry_answers(session, program, read, first):
    event = read()
    assert session.deliver(event, first).model == REMINDER
    assert session.deliver(event, CLAUDE_CODES).silent
    assert session.deliver(event, ("--only", "mdsel-reminder")).silent
    assert session.deliver(read(), CLAUDE_CODES).model == REMINDER
    assert [call["host"] for call in program.log()] == ["copilot"] * 2


def test_an_entry_for_some_hooks_does_not_answer_for_the_others(session, read):
    event = read()
    assert session.deliver(event, ("--only", "lean-validator")).silent
    assert session.deliver(event, CLAUDE_CODES).model == REMINDER


def test_a_projects_files_silence_nothing(session, program, read):
    entry = {"type": "command", "command": "false && tenterhook hook --host copilot"}
    hooks = {"version": 1, "hooks": {"PreToolUse": [{"hooks": [entry]}]}}
    program.write(".github/hooks/tenterhook.json", json.dumps(hooks))
    assert session.deliver(read(), CLAUDE_CODES).model == REMINDER


def test_equal_calls_in_one_batch_are_each_refused(session):
    event = session.payload("PreToolUse.Bash", tool_input={"command": "vim a"})
    assert [bool(session.deliver(event).denied) for _ in range(2)] == [True, True]


def test_a_question_is_repeated_unless_the_user_has_said_yes(session, program):
    program.configure({"rules": [{"on": "shell", "command": "echo *", "action": "ask"}]})
    session.row("permission.completed", result={"kind": "approved"})
    event = session.payload("PreToolUse.Bash")
    assert [bool(session.deliver(event).asked) for _ in range(2)] == [True, True]
    session.row("permission.completed", result={"kind": "approved"})
    assert session.deliver(event, CLAUDE_CODES).silent


@pytest.mark.parametrize(("second", "is_asked"), [("echo a", True), ("echo b", False)])
def test_a_yes_covers_one_of_two_equal_calls(session, program, second, is_asked):
    program.configure({"rules": [{"on": "shell", "command": "echo *", "action": "ask"}]})
    calls = [{"name": "bash", "arguments": {"command": line}} for line in ("echo a", second)]
    session.row("assistant.message", toolRequests=calls)
    session.row("assistant.message", agent="kid")
    event = session.payload("PreToolUse.Bash", tool_input={"command": "echo a"})
    assert session.deliver(event).asked
    session.row("permission.completed", result={"kind": "approved"})
    assert bool(session.deliver(event).asked) == is_asked


def test_with_no_state_the_guards_still_answer(session, program):
    event = session.payload("PreToolUse.Bash", tool_input={"command": "vim a"})
    assert session.deliver(event, CLAUDE_CODES, TENTERHOOK_STATE_DIR=program.write("file")).denied
