import time

import pytest

from tenterhook.core import events
from tests.support import flow
from tests.support.flow import failure, notice, start, stop

ONLY = "anthropic-context-window-limit-recovery"


def overflow(program, request="port the parser", **fields):
    program.prompt(request, **fields)
    return program.send("StopFailure", **failure("prompt-too-long"), **fields)


CASES = {
    "too long": (failure("prompt-too-long"), True),
    "in the compactor": (failure("prompt-too-long-in-compactor"), False),
    "rate limit": (failure("429"), False),
    "something else is too long": ({"error_details": "tool name is too long"}, False),
    "max_tokens": ({"error_details": "max_tokens: 9999999 > 64000"}, False),
}


@pytest.mark.parametrize(("fields", "fires"), CASES.values(), ids=CASES)
def test_table(program, fields, fires):
    program.prompt("port the parser")
    assert ("/clear" in notice(program.send("StopFailure", **fields))) == fires
    assert ("Run /compact or, if that fails, /clear" in program.prompt("hello").user) == fires
    assert ("port the parser" in start(program, "clear", session_id="new").model) == fires


def test_the_note_holds_the_work_and_comes_once(program):
    flow.write_todos(program, "completed", "pending")
    program.after("Write", {"file_path": program.project / "src/a.py", "content": ""})
    overflow(program)
    assert start(program, "resume", session_id="old").silent
    answer = start(program, "startup", session_id="new")
    assert all(it in answer.model for it in ("port the parser", "item 2", "src/a.py"))
    assert "hand-off note" in answer.user
    assert start(program, "startup", session_id="newer").silent


def test_the_note_stays_in_its_project(program):
    overflow(program)
    elsewhere = {"env": {"CLAUDE_PROJECT_DIR": program.home}, "cwd": program.home}
    assert start(program, "startup", session_id="new", **elsewhere).silent


def test_two_sessions_each_leave_their_note(program):
    overflow(program, "first job")
    overflow(program, "second job", session_id="other")
    notes = [start(program, "clear", session_id=name).model for name in ("new", "newer")]
    assert sorted(note.rpartition("> ")[2] for note in notes) == ["first job", "second job"]


@pytest.mark.parametrize(
    "recover", [stop, lambda it: start(it, "compact")], ids=["stop", "compact"]
)
def test_a_session_that_recovers_leaves_no_note(program, recover):
    overflow(program)
    recover(program)
    assert program.prompt("go on").silent
    assert start(program, "startup", session_id="new").silent


def test_the_loop_ends_and_the_note_has_its_task(program):
    program.only += ",ralph-loop"
    overflow(program, "/ralph-loop port the parser")
    assert "a full context window ended it" in program.prompt("hello").user
    assert "/ralph-loop port the parser" in start(program, "clear", session_id="new").model
    assert stop(program).silent


def test_the_stated_limit_is_remembered(program):
    program.only += ",context-window-monitor"
    details = "prompt is too long: 130000 tokens > 128000 maximum"
    program.send("StopFailure", error_details=details, model="claude-opus-5-6")
    assert "110,000 of 128,000" in flow.step(program, **flow.usage(program, 110_000)).user


def test_where_it_can_it_compacts_twice_and_then_hands_off(tmp_path, monkeypatch):
    host = flow.AbleHost(ONLY, tmp_path, monkeypatch)
    host.send(events.Prompt, events.PROMPT, text="port the parser")
    resumed = []
    for _ in range(5):
        host.send(events.SessionStart, events.SESSION_START, source="compact")
        actions = host.send(events.ApiFailure, events.API_FAILURE, message="prompt is too long")
        resumed.append("Compact" in actions and actions["Compact"].resume)
    assert resumed == [False, False, True, True, False] and "/clear" in actions["TellUser"].text
    assert "TellModel" in host.send(events.SessionStart, events.SESSION_START)
    tomorrow = time.time() + 25 * 3600
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert host.send(events.SessionStart, events.SESSION_START) == {}
