import json
import re

import pytest

from tests.support.tmux import scratch_tmux

ONLY = "interactive-bash-session"
KILL = {"hooks": {ONLY: {"kill_on_exit": True}}}


@pytest.fixture
def tmux(program):
    with scratch_tmux(program.home) as scratch:
        program.env["TMUX_TMPDIR"] = scratch.folder
        scratch.shell("tmux new -d -s users")
        yield scratch


def run(program, tmux, line, meanwhile=""):
    call = {"tool_name": "Bash", "tool_input": {"command": line}, "cwd": tmux.folder}
    assert not program.send("PreToolUse", **call).specific
    tmux.shell(meanwhile)
    event = "PostToolUseFailure" if tmux.shell(line).returncode else "PostToolUse"
    assert program.send(event, **call).silent


def listed(message):
    return re.findall(r"(?m)^- (.*?): tmux", message)


def recalled(program, **fields):
    answer = program.send("SessionStart", source="compact", **fields)
    assert not answer.user
    return listed(answer.model)


LINES = {
    "tmux new-session -d -s dev": ["dev"],
    "tmux new -ds 'my app.v2' && false": ["my app_v2"],
    "tmux -L other new -ds users": ["users"],
    "tmux -S own.sock new -ds dev": ["dev"],
    "tmux new -d": ["1"],
    "for n in 1 2; do tmux new -ds w$n; done": ["w1", "w2"],
    "tmux new -ds dev; tmux kill-session -t dev": [],
    "tmux new -ds users || true": [],
    "tmux new -Ads users": [],
    "echo tmux new -ds dev": [],
    "ls": [],
}


@pytest.mark.parametrize(("line", "names"), LINES.items())
def test_what_is_recalled_after_a_compaction(program, tmux, line, names):
    run(program, tmux, line)
    assert recalled(program) == names


def test_sessions_of_others_are_not_taken(program, tmux):
    run(program, tmux, "tmux new -ds dev", meanwhile="tmux new -ds dev2")
    assert (recalled(program), recalled(program, session_id="other")) == (["dev"], [])


def test_a_renamed_session_is_followed(program, tmux):
    run(program, tmux, "tmux new -ds dev")
    tmux.shell("tmux rename -t dev web")
    assert recalled(program) == ["web"]


def test_a_call_whose_start_was_not_seen_claims_nothing(program, tmux):
    program.after("Bash", {"command": "tmux new -ds users || true"})
    assert recalled(program) == []


@pytest.mark.parametrize("server", ["", "-L other", "-S own.sock"])
def test_leftovers_are_named_once_with_a_command_that_works(program, tmux, server):
    run(program, tmux, f"tmux {server} new -ds dev \\; new -ds dev2")
    program.send("SessionEnd", reason="other")
    first, second = (program.send("SessionStart", session_id=name) for name in ("b", "c"))
    assert (listed(first.user), first.model, second.silent) == (["dev", "dev2"], "", True)
    tmux.shell(re.search("- dev: (.*)", first.user)[1])
    assert set(tmux.names(server)) - {"users"} == {"dev2"}


def test_a_long_list_is_cut(program, tmux):
    run(program, tmux, "for n in {1..12}; do tmux new -ds w$n cat; done")
    assert program.send("SessionStart", source="resume").model.endswith("- and 2 more")


ENDINGS = {
    "by default": ({}, {"reason": "other"}, False),
    "asked": (KILL, {"reason": "prompt_input_exit"}, True),
    "clear": (KILL, {"reason": "clear"}, False),
    "another session": (KILL, {"reason": "other", "session_id": "other"}, False),
}


@pytest.mark.parametrize(("settings", "fields", "ends"), ENDINGS.values(), ids=ENDINGS)
def test_when_sessions_are_ended(program, tmux, settings, fields, ends):
    program.configure(settings)
    run(program, tmux, "tmux new -ds user")
    program.send("SessionEnd", **fields)
    assert tmux.names() == ["user"] * (not ends) + ["users"]


def test_an_untrusted_project_ends_nothing(program, tmux):
    program.write(".tenterhook.json", json.dumps(KILL))
    run(program, tmux, "tmux new -ds dev")
    program.send("SessionEnd", reason="other")
    assert tmux.names() == ["dev", "users"]


def test_a_reused_name_and_a_guessed_session_are_never_ended(program, tmux):
    program.configure(KILL)
    run(program, tmux, "tmux new -ds dev; tmux new -ds w$(echo 1)")
    tmux.shell("tmux kill-session -t dev; tmux new -ds dev")
    program.send("SessionEnd", reason="other")
    assert tmux.names() == ["dev", "users", "w1"]


def test_sessions_are_not_forgotten_while_tmux_cannot_be_asked(program, tmux):
    run(program, tmux, "tmux new -ds dev")
    assert recalled(program, env={"PATH": "/nowhere"}) == []
    assert recalled(program) == ["dev"]
