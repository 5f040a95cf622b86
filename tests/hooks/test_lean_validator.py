"""The guard's answers to single changes, false lemmas, and its settings."""

import json
import os
import sqlite3
from contextlib import closing

import pytest

from tests.support.lean_session import BLOCKED, WARNING, Agent, refusal, theorem

ONLY = "lean-validator"
PROVED, OPEN = theorem(), theorem(proof="sorry")
FALSE = "apex_bridge_coverage"
TO_SORRY = {"old_string": "omega", "new_string": "sorry"}


@pytest.fixture
def agent(program):
    return Agent(program).given(PROVED)


def record_false(program, *rows, columns="lemma_name"):
    path = program.write("submissions/tracking.db")
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(f"CREATE TABLE false_lemmas ({columns})")
        marks = ", ".join("?" for _ in columns.split(","))
        database.executemany(f"INSERT INTO false_lemmas VALUES ({marks})", rows)
    return path


class TestTheOldScriptsInput:
    """No event name, session, content or earlier text; and only names in the database."""

    @pytest.fixture(params=[{}, {"tool_response": ""}], ids=["no response", "empty response"])
    def send(self, program, request):
        record_false(program, [FALSE])

        def send(tool, name, text, **arguments):
            tool_input = {"file_path": str(program.write(name, text)), **arguments}
            payload = {"tool_name": tool, "tool_input": tool_input, **request.param}
            answer = program.run("hook", "--only", ONLY, stdin=json.dumps(payload))
            assert answer.code == 0
            return answer

        return send

    def test_a_proved_file_passes(self, send):
        assert send("Write", "A.lean", PROVED).stdout == ""

    @pytest.mark.parametrize("on_disk", [OPEN, PROVED], ids=["edit made", "edit not made"])
    def test_a_proof_replaced_by_sorry_is_blocked(self, send, on_disk):
        reason = send("Edit", "A.lean", on_disk, old_string=PROVED, new_string=OPEN).blocked
        assert reason.startswith(BLOCKED)
        assert "`swap` was complete and now has `sorry`" in reason

    def test_a_new_stub_passes(self, send):
        assert send("Write", "A.lean", OPEN).stdout == ""

    def test_a_false_lemma_is_flagged(self, send):
        answer = send("Write", "A.lean", f"lemma mine : p := by\n  apply {FALSE}\n")
        assert answer.model.startswith(f"{WARNING} A.lean, line 2 uses the false lemma `{FALSE}`")
        assert not answer.blocked

    def test_other_files_get_no_answer(self, send):
        assert send("Edit", "a.py", OPEN + FALSE, **TO_SORRY).stdout == ""

    def test_the_last_of_a_hundred_theorems_is_checked(self, send):
        text = "".join(theorem(f"t{number}") for number in range(99)) + OPEN
        assert "line 200: theorem `swap`" in send("Edit", "A.lean", text, **TO_SORRY).blocked


def test_the_refusal_says_what_where_why_and_what_to_do(agent):
    agent.given(f"namespace N\n{PROVED}")
    reason = agent.edit("omega", "sorry").denied
    assert reason.startswith(
        f"{BLOCKED} A.lean, line 3: theorem `N.swap` was complete and now has `sorry`"
        " (rule no-sorry-replacement).\nKeep the proof"
    )
    assert "ask the user, who can type `/allow-sorry N.swap`" in reason


def test_a_plugins_command_is_named_with_its_prefix(agent, program):
    program.env["CLAUDE_PLUGIN_ROOT"] = program.home
    assert "`/tenterhook:allow-sorry swap`" in agent.edit("omega", "sorry").denied


def test_a_theorem_made_an_axiom_is_refused(agent):
    assert "no-axiom-replacement" in agent.write("axiom swap : True\n").denied


def test_a_write_that_drops_part_of_an_open_proof_is_warned_of(agent):
    agent.given(theorem(proof="constructor\n  · exact hp\n  · sorry"))
    answer = agent.write(OPEN)
    assert not refusal(answer)
    assert "in place of a finished part" in answer.model


def test_every_place_of_a_replace_all_counts(agent, program):
    agent.given("".join(theorem(f"t{number}") for number in range(11)))
    reason = program.before(
        "Edit", {"file_path": agent.path, **TO_SORRY, "replace_all": True}
    ).denied
    assert "`t7`" in reason
    assert "And 3 more." in reason


def test_an_edit_that_does_not_apply_is_left_to_the_host(agent, program):
    arguments = {"file_path": agent.path, "old_string": "absent", "new_string": "sorry"}
    assert program.before("Edit", arguments).silent


class TestWithoutTheEarlierText:
    TWO_STUBS = theorem("first", "sorry") + OPEN

    def edited(self, agent, response=None, **strings):
        return agent.program.after(
            "Edit", {"file_path": agent.path, **TO_SORRY, **strings}, response
        )

    def test_the_patch_rebuilds_it(self, agent):
        patch = [{"newStart": 4, "lines": ["-  omega", "+  sorry"]}]
        answer = self.edited(agent.given(self.TWO_STUBS), {"structuredPatch": patch})
        assert "line 4: theorem `swap`" in answer.blocked

    def test_the_copy_of_a_file_that_was_read_rebuilds_it(self, agent):
        agent.given(theorem("first", "sorry") + PROVED).read()
        assert "line 4: theorem `swap`" in self.edited(agent.given(self.TWO_STUBS)).blocked

    def test_that_copy_serves_for_a_write_too(self, agent, program):
        agent.read()
        agent.given(OPEN)
        assert (
            "`swap`" in program.after("Write", {"file_path": agent.path, "content": OPEN}).blocked
        )

    def test_else_the_two_strings_are_judged(self, agent):
        reason = self.edited(agent.given(self.TWO_STUBS)).blocked
        assert reason.startswith(f"{BLOCKED} A.lean: the edited proof was complete")

    def test_strings_that_refine_a_hole_pass(self, agent):
        assert self.edited(agent.given(self.TWO_STUBS), old_string="simp\n  sorry").silent

    def test_strings_that_landed_in_a_comment_pass(self, agent):
        assert self.edited(agent.given(f"-- sorry, sorry\n{PROVED}")).silent

    def test_the_file_need_not_be_there(self, agent):
        agent.path.unlink()
        assert self.edited(agent).blocked


class TestFalseLemmas:
    @pytest.fixture(autouse=True)
    def database(self, program):
        row = FALSE, "The apex may lie outside.", "Cover each bridge alone"
        return record_false(program, row, columns="lemma_name, why_false, correct_approach")

    def test_a_use_is_explained_once_and_then_in_one_line(self, agent):
        assert agent.edit("omega", f"exact {FALSE}.mp h").model == (
            f"{WARNING} A.lean, line 2 uses the false lemma `{FALSE}`."
            " Why it is false: The apex may lie outside. Better approach: Cover each bridge alone."
            f" Do not build on it. See `mk failed {FALSE}`."
        )
        repeat = agent.edit(".mp", ".mpr").model
        assert repeat == f"{WARNING} false lemma `{FALSE}` is used: A.lean, line 2."
        assert "Why it is false" in agent.edit(".mpr", "", session_id="another").model

    def test_a_declaration_is_worded_otherwise(self, agent):
        told = agent.write(PROVED + theorem(FALSE, "sorry", ": p")).model
        assert f"line 3 declares `{FALSE}`, the name of a known false lemma" in told
        assert "uses" not in told

    def test_only_whole_names_in_code_count(self, agent):
        assert agent.edit("omega", f'exact {FALSE}_v2 "{FALSE}" -- {FALSE}').silent

    def test_a_block_does_not_hide_it(self, agent):
        agent.events = ["after"]
        answer = agent.edit("omega", f"apply {FALSE}\n  sorry")
        assert answer.blocked.startswith(BLOCKED)
        assert FALSE in answer.model

    def test_a_corrupt_database_is_reported_and_hides_no_block(self, agent, database):
        database.write_bytes(b"not a database" * 100)
        agent.events = ["after"]
        answer = agent.edit("omega", "sorry")
        assert answer.blocked
        assert "could not check for false lemmas" in answer.model
        assert "corrupt" in answer.user

    def test_a_shell_command_that_adds_a_use_is_flagged(self, agent):
        agent.read()
        assert FALSE in agent.shell(theorem(proof=f"exact {FALSE}")).model


def test_ten_thousand_false_lemmas_give_a_bounded_warning(agent, program):
    record_false(program, *([f"wrong_{number}"] for number in range(10_000)))
    uses = [f"wrong_{number}" for number in range(9990, 10_000)] + ["wrong_9990"] * 6
    told = agent.edit("omega", "\n  apply ".join(uses)).model
    assert told.count("the false lemma") == 8
    assert "lines 2, 12, 13, 14, 15 and more uses" in told
    assert "2 more references" in told


class TestSettings:
    def settings(self, **options):
        return {"hooks": {ONLY: options}}

    def test_warn_mode_refuses_nothing(self, agent, program):
        program.configure(self.settings(mode="warn"))
        answer = agent.edit("omega", "sorry")
        assert not refusal(answer)
        assert answer.model.startswith(f"{WARNING} A.lean, line 2: theorem `swap` was complete")

    @pytest.mark.parametrize(
        ("glob", "exempt"),
        [("Scratch/**", True), ("Scratch/", True), ("B*.lean", True), ("Main/**", False)],
    )
    def test_exempt_paths(self, program, glob, exempt):
        program.configure(self.settings(exempt=[glob]))
        agent = Agent(program, "Scratch/deep/B.lean").given(PROVED)
        agent.read()
        assert agent.shell(OPEN).silent == exempt
        assert agent.shell(PROVED).silent
        assert agent.edit("omega", "sorry").silent == exempt

    def test_a_link_from_an_exempt_folder_exempts_nothing(self, agent, program):
        program.configure(self.settings(exempt=["Scratch/**"]))
        (program.project / "Scratch").symlink_to(".")
        assert Agent(program, "Scratch/A.lean").edit("omega", "sorry").denied

    @pytest.mark.parametrize(
        "weakened",
        [
            {"hooks": {ONLY: {"mode": "warn"}}},
            {"hooks": {ONLY: {"exempt": ["**"]}}},
            {"disabled_hooks": [ONLY]},
        ],
    )
    def test_only_a_trusted_project_can_weaken_it(self, agent, program, weakened):
        program.write(".tenterhook.json", json.dumps(weakened))
        answer = agent.edit("omega", "sorry")
        assert answer.denied
        assert "trust" in answer.user
        program.configure({"trusted_projects": [str(program.project)]})
        assert not refusal(agent.edit("omega", "sorry"))


@pytest.mark.faults
@pytest.mark.parametrize("problem", ["too large", "fifo"])
def test_a_file_that_cannot_be_checked_is_said_to_be_so(agent, program, problem):
    if problem == "fifo":
        agent.path.unlink()
        os.mkfifo(agent.path)
    else:
        os.truncate(agent.path, (32 << 20) + 1)
    answer = program.before("Edit", {"file_path": agent.path, **TO_SORRY})
    assert "lean-validator could not check" in answer.model
    assert not answer.denied


def test_a_file_of_a_megabyte_and_a_half_is_checked(agent):
    agent.given("".join(theorem(f"t{number}", "ring") for number in range(28_000)) + PROVED)
    assert "line 56002: theorem `swap`" in agent.edit("omega", "sorry").denied
