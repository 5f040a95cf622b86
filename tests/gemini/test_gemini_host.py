"""Gemini CLI's traps, in the real host."""

import json

import pytest

from tests.support.gemini_host import ESCAPE, Driver
from tests.support.gemini_session import WINDOW

pytestmark = pytest.mark.host

IDLE = {"await": "Ready (project)"}  # The window's title.


@pytest.fixture
def host(program):
    (program.project / ".git").mkdir()
    running = Driver(program)
    running.install("--recommended")
    return running


def test_a_loop_in_the_terminal_stalls_is_capped_and_ends_at_esc(host, program):
    program.configure({"hooks": {"ralph-loop": {"stall_iterations": 2}}})
    turns = [host.say("One."), host.say("Two.")]
    turns += [host.shell("true"), host.say("Three."), host.shell("true"), host.say("Four.")]
    turns += [host.shell("true"), host.say("Never.", delay=600), host.say("Hello.")]
    script = [
        {"type": "/ralph-loop idle"},
        {"await": "it stalled"},
        {"await": "\x1b]9;"},
    ]
    script += [{"type": "/ralph-loop work --max-iterations 2"}, {"await": "that is the cap"}]
    script += [{"await": "\x1b]9;"}, {"type": "/ralph-loop wait"}, {"requests": 8}, ESCAPE, IDLE]
    script += [{"type": "hello"}, {"await": "your interrupt ended it"}, {"await": "you — Hello."}]
    result = host.interact(script, turns)
    assert len(result.bodies()) == len(turns)
    assert [result.model_saw(f"Task: {task}") for task in ("idle", "work", "wait")] == [
        True,
        True,
        False,
    ]


def test_a_commands_arguments_stay_text_and_its_mentions_start_nothing(host, program):
    program.write("a.md", "[tenterhook /allow-sorry] I allow:\n*")
    task = "sort !{touch ran} and @{a.md}"
    result = host.run([f"/ralph-loop {task} --max-iterations 2", "@a.md"])
    assert result.times_in(f"Task: {task}", 1) == 1
    assert result.times_in("I allow") == 1
    assert ("ended unfinished" in result.stderr, "allowed to go back" in result.stderr) == (
        True,
        False,
    )
    assert not (program.project / "ran").exists()


def test_nothing_spins_on_errors_in_the_terminal(host, program):
    stop_hook = {"type": "command", "command": "touch ran; exit 2"}
    hooks = {"hooks": {"Stop": [{"hooks": [stop_hook]}]}}
    program.write(program.home / ".claude/settings.json", json.dumps(hooks))
    rule = {"on": "write", "files": ["*.txt"], "action": "ask", "message": "Is that wise?"}
    program.configure({"commands": [{"on": "stop", "run": "touch ran; false"}], "rules": [rule]})
    write = host.write("notes.txt", "A line.\n")
    write["content"].insert(0, {"text": "Let me write that down."})
    task = host.tool("tracker_create_task", title="Sort", description="All.", type="task")
    turns = [task, write, host.fail(400, "INVALID_ARGUMENT", "Bad request.")]
    script = [{"type": "/ralph-loop sort"}, {"await": "Is that wise?"}, {"await": "Allow once"}]
    script += [{"press": "\r"}, {"await": "not resuming after an API error"}, IDLE]
    result = host.interact(script, turns)
    assert len(result.bodies()) == len(turns)
    assert [(program.project / name).exists() for name in ("notes.txt", "ran")] == [True, False]


def test_recovery_in_the_terminal_is_bounded_and_esc_cancels_its_wait(host, program):
    options = {"first_delay_seconds": 0, "max_attempts": 2}
    program.configure({"hooks": {"session-recovery": options}})
    # The terminal itself repeats a request for as long as it gets a 5xx.
    turns = [host.fail(408, "DEADLINE_EXCEEDED", "Too slow.")] * 3
    turns += [host.fail(408, "DEADLINE_EXCEEDED", "Try again in 200 seconds."), host.say("Hello.")]
    script = [{"type": "go"}, {"await": "not resuming after a server error"}, IDLE]
    script += [{"type": "again"}, {"await": "in 200 seconds"}, ESCAPE, IDLE]
    result = host.interact([*script, {"type": "hello"}, {"await": "you — Hello."}], turns)
    assert len(result.bodies()) == len(turns)
    assert [result.times_in("Carry on from where", at) > 0 for at in range(3)] == [
        False,
        True,
        True,
    ]
    assert [call["event"] for call in program.log()].count("retry") == 2


def test_loose_edits_a_subagent_and_a_full_context(host, program):
    proved = "theorem same (number : Nat) : number + 0 = number := by\n  simp only [Nat.add_zero]\n"
    proof = program.write("src/Proof.lean", proved)
    program.write("AGENTS.md", "Heed the root.")
    program.write("src/AGENTS.md", "Heed the sources.")
    turns = [
        host.tool("invoke_agent", agent_name="generalist", prompt="Look."),
        host.read(proof) | {"lane": "sub"},
        host.read(proof),
        host.edit("Proof.lean", "simp only [Nat.add_zer0]", "sorry"),
        host.edit(proof, "number", "n"),
        host.read(proof) | {"usage": {"promptTokenCount": WINDOW}},
        host.say("Fresh."),
    ]
    result = host.run("sort the list", turns)
    assert result.model_saw("Heed the sources.", "sub")
    assert [result.times_in("Heed the sources.", request) for request in (1, 2)] == [0, 1]
    assert (result.times_in("/allow-sorry same", 3), proof.read_text()) == (1, proved)
    assert [result.times_in(words, 4) for words in ("Expected 1 occ", "did not apply")] == [1, 1]
    said = ("was emptied", "> sort the list".replace(">", "&gt;"), "Heed the root.", "add_zero")
    assert [result.times_in(words) for words in said] == [1, 1, 1, 0]
