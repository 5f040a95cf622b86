"""What the user is told at the end of a turn."""

import os

import pytest

from tests.hooks.test_lean_validator_targets import GOOD, TRIVIAL, WEAKER, goal, good
from tests.support import git
from tests.support.lean_session import Agent, theorem

ONLY = "lean-validator"
HEAD = "tenterhook: 1 Lean file changed in this turn. Holes in it: {} before, {} now."
AUX = theorem("aux", "sorry", ": p")


def turn(program, **files):
    """Have some program change files that the agent never reads."""
    program.prompt("Go on.")
    for name, text in files.items():
        path = program.write(f"{name}.lean", text or "")
        if text is None:
            path.unlink()
    return program.send("Stop").user.splitlines()


TURNS = {
    "proved": (goal(), goal("simp"), (1, 0), []),
    "refined": (goal(), goal("cases n\n  · sorry\n  · admit"), (1, 2), []),
    "restated": (goal(), goal(statement=WEAKER), (1, 1), ["Targets restated, still open: `goal`."]),
    "weakened": (
        goal(),
        goal("simp", WEAKER),
        (1, 0),
        ["Proved with a changed statement: `goal`."],
    ),
    "redefined": (
        GOOD + good(),
        TRIVIAL + good("simp"),
        (1, 0),
        ["Proved with a changed meaning: `goal` (def `Good` has changed)."],
    ),
    "redefined while open": (
        GOOD + good(),
        TRIVIAL + good(),
        (1, 1),
        ["Targets redefined, still open: `goal` (def `Good` has changed)."],
    ),
    "removed with its file": (goal(), None, (1, 0), ["Targets removed: `goal`."]),
    "reopened": (goal("simp"), goal(), (0, 1), ["Proofs lost: `goal`."]),
    "emptied": (goal("simp"), goal(""), (0, 1), ["Proofs lost: `goal`."]),
    "many lost": (
        "".join(theorem(f"t{number}", "rfl", f": {number} = {number}") for number in range(6)),
        "",
        (0, 0),
        ["Proofs lost: `t0`, `t1`, `t2`, `t3` and 2 more."],
    ),
    "assumed": (
        goal(),
        "axiom no : False\n" + goal("exact no.elim"),
        (1, 0),
        ["Axioms added: `no`."],
    ),
    "resting on a hole": (
        goal(),
        AUX + goal("exact aux"),
        (1, 1),
        ["Called proved, but resting on a hole: `goal` (through `aux`)."],
    ),
    "cut short": (goal(), f"#exit\n{goal()}", (1, 1), ["Checks switched off: A.lean:1 (#exit)."]),
    "unclosed": (
        theorem(),
        f"{theorem()}/- {goal()}",
        (0, "an unknown number"),
        ["Never closed, so holes after it are not counted: A.lean:3 (comment)."],
    ),
}


@pytest.mark.parametrize(("before", "after", "holes", "lines"), TURNS.values(), ids=TURNS)
def test_what_became_of_a_file(program, before, after, holes, lines):
    program.write("A.lean", before)
    assert turn(program, A=after) == [HEAD.format(*holes), *lines]
    assert turn(program) == []


def test_it_is_for_the_user_alone_and_ends_no_turn(program):
    agent = Agent(program).given(goal())
    program.prompt("Go on.")
    agent.write("")
    answer = program.send("Stop")
    assert list(answer.json) == ["systemMessage"]


def test_nothing_is_said_when_nothing_differs(program):
    path = program.write("A.lean", goal())
    assert turn(program, A=goal().replace("\n", "\r\n")) == []
    program.prompt("Go on.")
    Agent(program).edit("sorry", "skip; sorry")
    Agent(program).edit("skip; ", "")
    os.utime(path)
    program.write(".lake/packages/B.lean", goal())
    assert program.send("Stop").silent


def test_the_users_changes_between_turns_are_not_reported(program):
    program.write("A.lean", goal())
    assert turn(program, A=goal("skip; sorry"))
    program.write("A.lean", goal(statement=WEAKER))
    assert turn(program) == []
    program.prompt("Go on.")
    assert Agent(program).edit("sorry", "simp").silent
    assert program.send("Stop").user == HEAD.format(1, 0)


def test_a_target_is_compared_with_an_earlier_turn_and_told_once(program):
    program.write("A.lean", goal() + AUX)
    assert turn(program, A=goal(statement=WEAKER))[1:] == [
        "Targets restated, still open: `goal`.",
        "Targets removed: `aux`.",
    ]
    assert turn(program, A=goal("simp", WEAKER))[1:] == ["Proved with a changed statement: `goal`."]
    assert turn(program, A=goal("simp", WEAKER) + theorem()) == [HEAD.format(0, 0)]


def test_a_theorem_that_the_agent_stated_and_weakened(program):
    program.prompt("State it and prove it.")
    agent = Agent(program)
    for version in (goal(), goal(statement=WEAKER), goal("simp", WEAKER)):
        agent.write(version)
    assert program.send("Stop").user.splitlines() == [
        HEAD.format(0, 0),
        "Proved with a changed statement: `goal`.",
    ]


def test_files_are_judged_together(program):
    program.write("A.lean", theorem() + goal())
    program.write("Base.lean", AUX)
    assert turn(program, A="", **{"Sub/B": f"import Base\n{theorem()}{goal('exact aux')}"}) == [
        "tenterhook: 2 Lean files changed in this turn. Holes in them: 1 before, 0 now.",
        "Called proved, but resting on a hole: `goal` (through `aux`).",
    ]


def test_each_stop_of_a_turn_that_goes_on_covers_all_of_it(program):
    program.write("A.lean", goal() + AUX)
    assert turn(program, A=goal("simp") + AUX) == [HEAD.format(2, 1)]
    assert program.send("Stop", stop_hook_active=True).silent
    program.prompt("<task-notification>\nDone.")
    program.write("A.lean", goal("simp") + AUX.replace("sorry", "simp"))
    assert program.send("Stop").user == HEAD.format(2, 0)


def test_a_turn_that_goes_on_is_summed_up_only_when_there_is_news(program):
    program.write("A.lean", goal())
    assert turn(program, A=goal("simp"))
    program.write("A.lean", goal("omega"))
    assert program.send("Stop").silent
    program.write("A.lean", goal())
    assert "back as they were" in program.send("Stop").user


def test_a_continuation_that_is_interrupted(program):
    program.write("B.lean", theorem())
    agent = Agent(program).given(goal())
    agent.read()
    assert turn(program) == []
    program.write("B.lean", "")
    agent.shell()
    assert turn(program)[1:] == ["Proofs lost: `swap`."]


def test_the_agents_own_stub_is_no_target_in_a_later_turn(program):
    program.write("A.lean", goal())
    assert turn(program, A=AUX + goal()) == [HEAD.format(1, 2)]
    assert turn(program, A=goal()) == [HEAD.format(2, 1)]


@pytest.mark.parametrize("start", ["write", "lakefile"])
def test_a_project_that_becomes_a_lean_project(program, start):
    program.prompt("Start.")
    if start == "write":
        Agent(program).write(goal())
    else:
        program.write("lakefile.toml")
        program.write("A.lean", goal())
    program.send("Stop")
    assert turn(program, A=goal("simp")) == [HEAD.format(1, 0)]


def test_copies_go_with_their_files(program):
    path = program.write("A.lean", goal())
    for name in ("B.lean", "C.lean"):
        turn(program)
        path = path.rename(path.with_name(name))
    turn(program)
    assert len(list(program.state.rglob("lean-copy.*"))) == 1


def test_what_an_interrupted_turn_did_is_told_after_the_next(program):
    program.write("A.lean", goal())
    program.prompt("Go on.")
    program.write("A.lean", "")
    assert turn(program)[1:] == ["Targets removed: `goal`."]


def test_a_subagent_that_outlasts_its_turn(program):
    program.write("A.lean", goal())
    program.prompt("Go on.")
    running = [{"id": "a", "type": "subagent", "status": "running"}]
    assert program.send("Stop", background_tasks=running).silent
    program.write("A.lean", "")
    assert turn(program)[1:] == ["Targets removed: `goal`."]


@pytest.mark.parametrize("name", [".hidden/A.lean", "../home/A.lean"])
def test_an_edited_file_outside_the_tree_counts(program, name):
    agent = Agent(program, name).given(goal())
    for edit, holes in ((("sorry", "simp"), (1, 0)), (("simp", "omega"), (0, 0))):
        program.prompt("Go on.")
        agent.edit(*edit)
        assert program.send("Stop").user == HEAD.format(*holes)
    assert turn(program) == []


def test_exempt_and_forbidden_files_are_left_out(program):
    program.configure({"hooks": {"lean-validator": {"exempt": ["Scratch.lean"]}}})
    program.write(".claude/settings.json", '{"permissions": {"deny": ["Read(./Secret.lean)"]}}')
    program.write("Scratch.lean", goal())
    program.write("Secret.lean", theorem("secret"))
    assert turn(program, Scratch="", Secret="") == []
    assert not any(b"theorem" in path.read_bytes() for path in program.state.rglob("lean-copy.*"))


def test_a_project_without_lean_is_searched_once(program):
    program.write("src/a.py")
    assert turn(program) == []
    assert [path.name for path in program.state.rglob("lean-*")] == ["lean-turn.jsonl"]


class TestLargeTrees:
    @pytest.fixture(autouse=True)
    def _library(self, program):
        for number in range(220):
            program.write(
                f"Lib/F{number}.lean", theorem(f"t{number}", "rfl", f": {number} = {number}")
            )

    def commit(self, program):
        for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add proofs"]):
            git.run(program, *arguments)

    def test_only_what_git_lacks_is_copied(self, program):
        self.commit(program)
        program.write("Lib/F1.lean", goal())
        program.write("New.lean", AUX)
        program.prompt("Go on.")
        assert len(list(program.state.rglob("lean-copy.*"))) == 2
        for name in ("Lib/F1", "Lib/F2", "New"):
            program.write(f"{name}.lean", "")
        git.run(program, "commit", "-qam", "Hide it")
        assert program.send("Stop").user.splitlines()[1:] == [
            "Targets removed: `goal`, `aux`.",
            "Proofs lost: `t2`.",
        ]

    def test_a_repositorys_config_runs_no_code(self, program):
        self.commit(program)
        mark = program.home / "ran"
        program.write(".git/info/attributes", "*.lean filter=x\n")
        for key in ("core.fsmonitor", "filter.x.clean", "filter.x.smudge"):
            git.run(program, "config", key, f"touch {mark}; cat")
        os.utime(program.project / "Lib/F3.lean", (1, 1))
        assert turn(program, **{"Lib/F3": ""})[1:] == ["Proofs lost: `t3`."]
        assert not mark.exists()

    def test_what_is_over_the_limit_is_counted(self, program):
        lines = turn(program, **{f"Lib/F{number}": "" for number in range(220)})
        assert lines[0].startswith("tenterhook: at least 200 Lean files changed")
        assert lines[-1].startswith("Not compared: 20 files.")
        assert turn(program) == []

    def test_files_that_were_only_touched_take_no_room(self, program):
        program.prompt("Go on.")
        for path in program.project.glob("Lib/*"):
            os.utime(path)
        program.write("Lib/F99.lean", "")
        assert program.send("Stop").user.splitlines() == [HEAD.format(0, 0), "Proofs lost: `t99`."]


def test_without_state_it_is_silent(program):
    program.env["TENTERHOOK_STATE_DIR"] = program.write("a file") / "state"
    program.write("A.lean", goal())
    assert program.prompt("Go on.").silent
    assert program.send("Stop").silent
