"""Ways in which other hook tools have broken on ordinary input, each with its test here."""

import json
import re

import pytest

from tests.support import flow, workday
from tests.support.program import ROOT

HERE = "reliability/test_pitfalls.py"
# A test's file and its name. That hooks slow every call is for `make bench` to disprove.
PITFALLS = {
    "continuing overrides a wait": (
        "hooks/test_todo_continuation_enforcer.py",
        "the_user_can_say_wait",
    ),
    "continuing survives an interrupt": (
        "hooks/test_todo_continuation_enforcer.py",
        "quiet_after_an_interrupt_until_a_real_prompt",
    ),
    "continuing makes no progress": (
        "hooks/test_todo_continuation_enforcer.py",
        "flipping_a_status_is_no_progress",
    ),
    "a loop captures another session": ("hooks/test_ralph_loop.py", "it_belongs_to_one_session"),
    "an installer leaves duplicates": ("cli/test_install.py", "an_upgrade_replaces_our_entries"),
    "a guard is dead and silent": (
        "reliability/test_limits.py",
        "a_larger_source_file_is_said_to_be_unchecked",
    ),
    "nothing shows what ran": ("cli/test_reports.py", "log"),
    "a warning misses the model": ("claude_code/test_plugin.py", "the_model_is_reminded"),
    "a substring starts a mode": ("hooks/test_keyword_detector.py", "table"),
    "reminders burn tokens": (
        "reliability/test_sessions.py",
        "an_ordinary_run_injects_under_200_tokens_and_creates_nothing",
    ),
    "node or jq is missing": (
        "build/test_one_file.py",
        "it_answers_in_a_bare_root_and_unpacks_nothing",
    ),
    "one hook cannot be turned off": ("core/test_config.py", "disabled_hooks"),
    "an alarm assumes 200k": ("hooks/test_context_window_monitor.py", "table"),
    "a hook answers allow": (
        "claude_code/test_tool_hooks.py",
        "permission_rules_still_apply_to_git",
    ),
    "a space in the install path": ("cli/test_install.py", "twice_is_once_and_uninstall_undoes_it"),
    "an emoji, in no UTF-8 locale": (HERE, "a_rule_as_people_save_it"),
    "BOMs on stdin": ("core/test_input.py", "the_event_is_not_lost"),
    "CRLF in front matter": (HERE, "a_rule_as_people_save_it"),
    "a lone surrogate": (HERE, "a_lone_surrogate_is_replaced_before_it_is_stored_or_printed"),
    "a Write of over 1 MB": (HERE, "a_large_write_is_read_to_its_end"),
    "a large event of no interest": (
        "core/test_input.py",
        "a_large_event_of_no_interest_is_consumed",
    ),
    "stdin stays open": ("core/test_input.py", "answers_while_the_socket_stays_open"),
    "stdin never ends": ("core/test_input.py", "gives_up_on_an_event_that_never_ends"),
    "a response is a list or a string": ("reliability/test_payloads.py", "claude_code"),
    "60 updates at once": ("reliability/test_sessions.py", "sixty_events_at_once_lose_no_update"),
    "a second session stops": (HERE, "a_loop_without_a_session_holds_nobody"),
    "the transcript lags": (HERE, "a_stop_is_judged_by_its_own_copy_of_the_reply"),
    "a transcript line is invalid": (HERE, "a_huge_transcript_with_a_broken_line"),
    "a transcript is over 500 MB": (HERE, "a_huge_transcript_with_a_broken_line"),
    "background work runs": ("hooks/test_ralph_loop.py", "waiting_spends_no_iteration"),
    "another tool has a hook": (
        "cli/test_install.py",
        "other_entries_order_mode_links_and_look_are_kept",
    ),
    "the settings are a link": (
        "cli/test_install.py",
        "other_entries_order_mode_links_and_look_are_kept",
    ),
    "CLAUDE_CONFIG_DIR is set": ("cli/test_install.py", "the_config_folder_is_honoured"),
    "the agent changes folder": (
        "core/test_config.py",
        "the_projects_config_applies_in_a_subfolder",
    ),
    "work is in a worktree": ("core/test_config.py", "a_worktree_is_its_own_project"),
    "StatefulWidget holds ulw": ("hooks/test_keyword_detector.py", "table"),
    "the shell is PowerShell": (HERE, "no_command_gets_a_prefix"),
    "sorry in a comment or after a string": (HERE, "only_a_real_sorry_counts"),
}


def test_each_pitfall_has_its_test():
    missing = [
        pitfall
        for pitfall, (file, name) in PITFALLS.items()
        if not re.search(rf"def test_{name}\(", (ROOT / "tests" / file).read_text())
    ]
    assert missing == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_rule_as_people_save_it(program, encoding):
    rule = "---\r\nglobs: src/*.py \r\n---\r\nShip it 🚀\r\n"
    program.write(".cursor/rules/ship.mdc", rule.encode(encoding))
    answer = workday.read(program, env={"LC_ALL": "POSIX", "LANG": "en_US.ISO-8859-1"})
    assert answer.model.endswith(":\n\nShip it 🚀")


def test_a_lone_surrogate_is_replaced_before_it_is_stored_or_printed(program):
    program.prompt("/ralph-loop mend \ud83d this")
    assert flow.stop(program).blocked.endswith("Task: mend \ufffd this")


def test_a_large_write_is_read_to_its_end(program):
    filler = f"-- {'é' * 100}\n" * 10_000
    path = program.write("A.lean", filler + workday.PROOF)
    content = filler + workday.PROOF.replace("omega", "sorry")
    assert "line 10002" in program.before("Write", {"file_path": path, "content": content}).denied


def test_a_loop_without_a_session_holds_nobody(program):
    program.prompt("/ralph-loop a task", session_id=None)
    assert not flow.stop(program, session_id=None).blocked
    assert not flow.stop(program).blocked


def test_a_stop_is_judged_by_its_own_copy_of_the_reply(program):
    promise = "<promise>DONE</promise>"
    row = {"type": "assistant", "message": {"content": [{"type": "text", "text": promise}]}}
    program.prompt("/ralph-loop a task")
    flow.step(program)
    stale = program.write(program.home / "transcript.jsonl", json.dumps(row) + "\n")
    assert "ITERATION 2/100" in flow.stop(program, "Not yet.", transcript_path=stale).blocked
    stale.write_text("")
    assert "finished" in flow.stop(program, promise, transcript_path=stale).user


def test_a_huge_transcript_with_a_broken_line(program):
    fields = flow.usage(program, 1)
    with fields["transcript_path"].open("r+") as transcript:
        transcript.seek(8 << 30)  # A hole, too large to be read within the time limit.
        transcript.write(f'\n{flow.reply_row(170_000)}{{"message": {{"usage": oops\n')
    assert "170,000" in flow.stop(program, **fields).user


@pytest.mark.parametrize("tool", ["Bash", "PowerShell"])
def test_no_command_gets_a_prefix(program, tool):
    assert program.before(tool, {"command": "git commit -m x"}, env={"SHELL": "pwsh"}).stdout == ""


SORRIES = {
    "-- sorry\n  omega": False,
    "/- sorry -/ omega": False,
    "omega\n/-- sorry -/\ndef one := 1": False,
    'have s := "--"; sorry': True,
}


@pytest.mark.parametrize(("new", "real"), SORRIES.items())
def test_only_a_real_sorry_counts(furnished, new, real):
    edit = {**workday.sorry_edit(furnished), "new_string": new}
    assert bool(furnished.before("Edit", edit).denied) == real
