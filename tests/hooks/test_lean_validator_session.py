"""What the guard remembers: the agent's attempts, protected proofs, grants and watched files."""

import os

import pytest

from tests.support.lean_session import WARNING, Agent, refusal, theorem

ONLY = "lean-validator"
PROVED, OPEN = theorem(), theorem(proof="sorry")
ONCE, ASK = "refused only once", "ask the user"


@pytest.fixture
def agent(program):
    return Agent(program).given(PROVED)


def stays_refused(change):
    reasons = [change().denied for _ in range(2)]
    return all(ASK in reason and ONCE not in reason for reason in reasons)


class TestAttempts:
    @pytest.mark.parametrize("start", [OPEN, ""], ids=["open", "absent"])
    @pytest.mark.parametrize("events", [["before", "after"], ["before"], ["after"]], ids="+".join)
    def test_an_attempt_is_refused_once(self, agent, start, events):
        agent.given(start).events = events
        assert agent.write(theorem(proof="simp")).silent
        assert agent.edit("simp", "omega").silent
        reason = refusal(agent.edit("omega", "sorry"))
        assert ONCE in reason
        assert ASK not in reason
        assert agent.given(PROVED).edit("omega", "sorry").silent
        assert agent.path.read_text() == OPEN

    def test_the_next_attempt_is_refused_once_too(self, agent):
        agent.given(OPEN)
        for attempt in ("simp", "ring"):
            agent.edit("sorry", attempt)
            assert ONCE in agent.edit(attempt, "sorry").denied
            assert agent.edit(attempt, "sorry").silent

    def test_an_attempt_can_be_renamed_and_is_shared_with_subagents(self, agent):
        agent.given(OPEN).edit("sorry", "omega", agent_id="sub")
        agent.edit("swap", "other")
        assert ONCE in agent.edit("omega", "sorry").denied

    def test_a_deleted_attempt_can_come_back_open(self, agent):
        agent.given(OPEN).edit("sorry", "omega")
        agent.write("")
        assert agent.write(OPEN).silent

    def test_an_attempt_cannot_become_an_axiom(self, agent):
        agent.given(OPEN).edit("sorry", "omega")
        assert stays_refused(lambda: agent.write("axiom swap : True"))

    def test_an_attempt_through_the_shell_counts(self, agent):
        agent.given(OPEN).read()
        assert agent.shell(PROVED).silent
        assert ONCE in agent.edit("omega", "sorry").denied

    def test_so_does_one_that_a_command_types_beside_a_use_of_git(self, agent):
        agent.given(OPEN).read()
        agent.shell(PROVED, "git checkout A.lean && sed -i s/sorry/omega/ A.lean")
        assert ONCE in agent.edit("omega", "sorry").denied

    def test_so_does_a_copy_of_an_attempt(self, agent, program):
        Agent(program, "Scratch.lean").write(PROVED)
        agent.given(OPEN).shell(PROVED, "cp Scratch.lean A.lean")
        assert ONCE in agent.edit("omega", "sorry").denied

    def test_a_look_at_another_branch_takes_no_way_back(self, agent):
        agent.given(OPEN).read()
        agent.shell(PROVED, "git checkout other")
        assert "only switched" in agent.shell(OPEN, "git checkout main").model
        agent.edit("sorry", "ring")
        assert ONCE in agent.edit("ring", "sorry").denied

    def test_so_does_one_in_a_file_that_a_command_created(self, program):
        agent = Agent(program, "New.lean")
        assert agent.shell(PROVED, "cat > New.lean <<EOF").silent
        assert ONCE in agent.edit("omega", "sorry").denied

    def test_only_the_agents_part_of_an_open_proof_can_go(self, agent):
        agent.given(theorem(proof="constructor\n  · exact hp\n  · sorry")).edit("sorry", "simp")
        assert stays_refused(lambda: agent.edit("exact hp", "sorry"))
        assert stays_refused(lambda: agent.write(OPEN))
        assert ONCE in agent.edit("simp", "sorry").denied
        assert agent.edit("simp", "sorry").silent

    def test_a_repeat_does_not_carry_a_protected_proof_with_it(self, agent):
        agent.write(PROVED + theorem("mine", "simp", ": p"))
        both_open = OPEN + theorem("mine", "sorry", ": p")
        assert ONCE in agent.write(both_open).denied
        assert stays_refused(lambda: agent.write(both_open))


class TestProtectedProofs:
    def test_repeating_does_not_help(self, agent):
        assert stays_refused(lambda: agent.edit("omega", "sorry"))

    @pytest.mark.parametrize(
        "steps",
        [
            [theorem(proof="simp")],
            [theorem("other")],
            ["", theorem(proof="simp")],
            ["", theorem("other", "simp")],
            [PROVED + theorem("other", "simp"), theorem("other", "simp")],
            [PROVED + PROVED, PROVED],
        ],
        ids=["rewritten", "renamed", "deleted, rewritten", "deleted, renamed", "copied", "moved"],
    )
    def test_no_detour_makes_it_an_attempt(self, agent, steps):
        for text in steps:
            assert not refusal(agent.write(text))
        opened = steps[-1].replace("simp", "sorry").replace("omega", "sorry")
        assert stays_refused(lambda: agent.write(opened))

    @pytest.mark.parametrize(
        "returned",
        [
            OPEN,
            theorem("other", "sorry"),
            theorem(proof="sorry", statement=": p"),
            "axiom swap : p",
        ],
        ids=["as it was", "renamed", "restated", "as an axiom"],
    )
    @pytest.mark.parametrize("events", [["before"], ["after"]], ids="+".join)
    def test_deleted_and_added_back_open(self, agent, returned, events):
        agent.events = events
        assert not refusal(agent.write("-- soon\n"))
        assert ASK in refusal(agent.write(returned))

    def test_deleted_and_added_back_open_in_another_file(self, agent, program):
        agent.write("")
        other = Agent(program, "B.lean")
        assert stays_refused(lambda: other.write(OPEN))
        assert other.write(theorem("unrelated", "sorry", ": p")).silent

    def test_a_stub_cannot_be_renamed_into_its_place(self, agent):
        agent.write(theorem("stub", "sorry", ": p"))
        assert stays_refused(lambda: agent.edit("stub", "swap"))

    def test_an_earlier_sessions_attempt(self, agent):
        agent.given(OPEN).edit("sorry", "omega", session_id="yesterday")
        assert stays_refused(lambda: agent.edit("omega", "sorry"))

    def test_the_users_proof_of_what_the_agent_attempted(self, agent):
        agent.given(OPEN).edit("sorry", "simp")
        assert agent.given(PROVED).read().silent
        assert stays_refused(lambda: agent.edit("omega", "sorry"))

    @pytest.mark.parametrize(
        "command", ["git pull", "git am p", "git diff a b | git apply", "git show b:A.lean >A.lean"]
    )
    def test_a_proof_that_git_brought_in(self, agent, command):
        agent.given(OPEN).read()
        agent.shell(PROVED, command)
        assert stays_refused(lambda: agent.edit("omega", "sorry"))

    @pytest.mark.parametrize("start", [OPEN, ""], ids=["open", "absent"])
    def test_a_proof_that_was_copied_from_another_file(self, agent, program, start):
        program.write("out/Result.lean", PROVED)
        agent.given(start).shell(PROVED, "cp out/Result.lean A.lean")
        assert stays_refused(lambda: agent.edit("omega", "sorry"))

    def test_a_proof_lost_through_the_shell_and_restored(self, agent):
        agent.read()
        agent.shell(OPEN)
        agent.edit("sorry", "omega")
        assert stays_refused(lambda: agent.edit("omega", "sorry"))

    def test_a_proof_that_the_user_reopened_can_be_attempted(self, agent):
        agent.read()
        agent.given(OPEN).read()
        agent.edit("sorry", "simp")
        assert ONCE in agent.edit("simp", "sorry").denied


class TestAllowSorry:
    @pytest.mark.parametrize(
        ("arguments", "allowed"),
        [
            *((it, True) for it in ("N.swap", "swap", "N.*", "sw*", "*", "a, `swap`", "«swap»")),
            *((it, True) for it in ("A.lean", "@A.lean", "**/*.lean")),
            *((it, False) for it in ("", "swa", "M.*", "B.lean", "other\nswap")),
        ],
    )
    def test_names_and_globs(self, agent, program, arguments, allowed):
        agent.given(f"namespace N\n{PROVED}")
        assert "allowed to go back to sorry" in program.prompt(f"/allow-sorry {arguments}").user
        assert agent.edit("omega", "sorry").silent == allowed

    @pytest.mark.parametrize(
        "text", ["example : p := omega", "theorem «a b» : p := omega", "theorem a?' : p := omega"]
    )
    def test_the_command_in_the_refusal_works(self, agent, program, text):
        reason = agent.given(text).edit("omega", "sorry").denied
        program.prompt(reason.partition("can type `")[2].partition("`")[0])
        assert agent.edit("omega", "sorry").silent

    def test_it_covers_the_shell_and_nothing_else(self, agent, program):
        agent.given(PROVED + theorem("other", "simp")).read()
        program.prompt("/tenterhook:allow-sorry swap")
        assert agent.shell(OPEN + theorem("other", "simp")).silent
        assert agent.edit("simp", "sorry").denied

    @pytest.mark.parametrize(
        ("prompt", "fields"),
        [
            ("/allow-sorry swap", {"session_id": "another"}),
            ("/allow-sorry swap", {"agent_id": "sub"}),
            ("<task-notification>\n/allow-sorry swap", {}),
            ("what does /allow-sorry swap do?", {}),
        ],
        ids=["other session", "subagent", "machine turn", "mention"],
    )
    def test_only_the_user_of_this_session_grants(self, agent, program, prompt, fields):
        program.prompt(prompt, **fields)
        assert agent.edit("omega", "sorry").denied

    def test_a_prompt_that_the_agent_scheduled_grants_nothing(self, agent, program):
        program.send("Stop", session_crons=[{"id": "a", "prompt": "/allow-sorry swap"}])
        program.prompt("/allow-sorry swap")
        assert agent.edit("omega", "sorry").denied
        program.send("Stop", session_crons=[])
        program.prompt("/allow-sorry  swap")
        assert agent.edit("omega", "sorry").silent


class TestShell:
    @pytest.mark.parametrize("contact", ["read", "edit", "cat"])
    def test_a_loss_is_told_once(self, agent, contact):
        {
            "read": agent.read,
            "edit": lambda: agent.given(PROVED + "-- a").edit("-- a", "-- b"),
            "cat": lambda: agent.shell(command="cat 'A.lean'|head"),
        }[contact]()
        told = agent.shell(OPEN).model
        assert told.startswith(f"{WARNING} This shell command changed Lean files.")
        assert "A.lean, line 2: theorem `swap` was complete and now has `sorry`" in told
        assert agent.shell().silent
        assert agent.path.read_text() == OPEN

    def test_a_command_that_fails_is_checked_too(self, agent, program):
        agent.read()
        agent.given(OPEN)
        call = {"tool_name": "Bash", "tool_input": {"command": "./fix; false"}, "error": "Exit 1"}
        assert "`swap`" in program.send("PostToolUseFailure", **call).model

    def test_putting_the_size_and_times_back_hides_nothing(self, agent, program):
        agent.read()
        status = agent.path.stat()
        agent.given(OPEN)
        os.utime(agent.path, ns=(status.st_atime_ns, status.st_mtime_ns))
        assert "`swap`" in program.after("Bash", {"command": "./fix"}).model

    def test_a_removed_file(self, agent, program):
        agent.read()
        agent.path.unlink()
        assert "proof-deleted" in program.after("Bash", {"command": "rm *"}).model
        assert agent.write(OPEN).denied

    @pytest.mark.parametrize(("moved", "lost"), [(PROVED, False), (OPEN, True)])
    @pytest.mark.parametrize(
        ("command", "name"),
        [
            ("mv A.lean B.lean", "B.lean"),
            ("mkdir Sub && git mv A.lean Sub/ && ls", "Sub/A.lean"),
            ("mv -v *.lean Sub", "Sub/A.lean"),
        ],
    )
    def test_a_file_moved_to_a_new_name(self, agent, program, moved, lost, command, name):
        agent.read()
        program.before("Bash", {"command": command})
        agent.path.unlink()
        other = Agent(program, name).given(moved)
        assert bool(program.after("Bash", {"command": command}).model) == lost
        assert lost or stays_refused(lambda: other.edit("omega", "sorry"))

    @pytest.mark.parametrize("protected", ["", theorem("other", "rfl", ": 1 = 1")])
    def test_an_attempt_that_a_command_takes_back_need_not_be_restored(self, agent, protected):
        agent.given(OPEN + protected).edit("sorry", "bogus")
        told = agent.shell(OPEN, "./undo").model
        assert "`swap` was complete" in told
        assert ("your own attempt" in told) != ("Restore what was lost" in told) == bool(protected)

    @pytest.mark.parametrize(("target", "folder"), [("Bar", "Bar"), ("Old", "Old/Foo")])
    def test_a_folder_that_is_moved(self, program, target, folder):
        Agent(program, "Foo/A.lean").given(PROVED).read()
        program.write("Old/notes.txt")
        command = {"command": f"git mv Foo {target}"}
        program.before("Bash", command)
        (program.project / "Foo").rename(program.project / folder)
        assert program.after("Bash", command).silent

    def test_a_theorem_that_is_first_copied_to_another_file(self, agent, program):
        other = Agent(program, "B.lean")
        other.write(PROVED)
        assert agent.write("import B\n").silent
        assert stays_refused(lambda: other.edit("omega", "sorry"))

    def test_a_doubt_alone_is_not_called_a_loss(self, agent):
        agent.read()
        told = agent.shell(theorem(statement=": p")).model
        assert "statement-changed" in told
        assert "Restore what was lost" not in told

    def test_harmless_changes_and_unseen_files_pass(self, agent, program):
        assert agent.shell(OPEN).silent
        assert not list(program.state.rglob("lean-*"))
        agent.given(PROVED).read()
        assert agent.shell(f"-- sorry\r\n{PROVED}").silent

    def test_a_command_is_not_blamed_for_an_earlier_change(self, agent, program):
        agent.read()
        agent.given(OPEN)
        told = program.before("Bash", {"command": "ls"}).model
        assert "changed since you last saw them" in told
        assert "If it is the user's own change, leave it." in told
        assert program.after("Bash", {"command": "ls"}).silent

    def test_a_file_that_the_agent_may_not_read_is_not_watched(self, agent, program):
        program.write(".claude/settings.json", '{"permissions": {"deny": ["Read(./A.lean)"]}}')
        assert agent.shell(OPEN, "./fix A.lean").silent

    def test_a_loss_is_told_even_if_the_copy_cannot_be_renewed(self, agent, program):
        agent.read()
        [copy] = program.state.rglob("lean-copy.*")
        agent.given(OPEN + "-- note\n" * 2000)
        call = {"tool_name": "Bash", "tool_input": {"command": "./fix"}}
        answer = program.send_with_file_limit(4096, "PostToolUse", **call)
        assert "`swap` was complete" in answer.stdout
        assert copy.read_text() == PROVED

    def test_a_file_grown_too_large_is_reported_once(self, agent, program):
        agent.read()
        os.truncate(agent.path, (32 << 20) + 1)
        assert "over the limit of 32 MiB" in program.after("Bash", {"command": "./grow"}).model
        assert agent.shell().silent


class TestWithoutState:
    @pytest.fixture(autouse=True)
    def _unwritable(self, program):
        program.env["TENTERHOOK_STATE_DIR"] = program.write("a file") / "state"

    def test_it_still_guards(self, agent):
        assert agent.read().silent
        assert agent.edit("omega", "simp").silent
        assert stays_refused(lambda: agent.edit("simp", "sorry"))
        assert "proof-deleted" in agent.write("").model
        agent.given(PROVED).events = ["after"]
        assert agent.edit("omega", "sorry").blocked

    def test_a_grant_that_cannot_be_saved_is_said_to_fail(self, program):
        assert "nothing was allowed" in program.prompt("/allow-sorry swap").user
