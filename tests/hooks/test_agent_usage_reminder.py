from concurrent.futures import ThreadPoolExecutor

import pytest

from tenterhook.hooks.agent_usage_reminder import REMINDER

ONLY = "agent-usage-reminder"
CALLS = {
    "grep": ("Grep", {"pattern": "a"}),
    "fetch": ("WebFetch", {}),
    "rg": ("Bash", {"command": "cd src && rg a | head"}),
    "filter": ("Bash", {"command": "make | grep a"}),
    "make": ("Bash", {"command": "make"}),
    "read": ("Read", {"file_path": "a"}),
    "edit": ("Edit", {"file_path": "a"}),
    "agent": ("Agent", {}),
}
RUNS = {
    "grep fetch rg rg": [2],
    "grep read make rg grep": [4],
    "grep grep filter make": [],
    "edit grep grep edit grep": [],
    "grep grep agent grep": [],
}


def reminded_at(program, run, **fields):
    answers = [program.after(*CALLS[name], **fields).model for name in run.split()]
    assert set(answers) <= {"", REMINDER}
    return [index for index, answer in enumerate(answers) if answer]


@pytest.mark.parametrize(("run", "expected"), RUNS.items())
def test_runs(program, run, expected):
    program.configure({"hooks": {ONLY: {"searches": 3}}})
    assert reminded_at(program, run) == expected


def test_eight_by_default_and_not_again_after_a_compaction(program):
    assert reminded_at(program, "rg " * 8) == [7]
    program.send("SessionStart", source="compact")
    assert reminded_at(program, "rg") == []


@pytest.mark.parametrize("fields", [{"agent_id": "a1"}, {"env": {"HOME": None}}], ids=str)
def test_never_in_a_subagent_nor_without_state(program, fields):
    program.write(".tenterhook.json", f'{{"hooks": {{"{ONLY}": {{"searches": 1}}}}}}')
    assert reminded_at(program, "grep rg", **fields) == []
    assert reminded_at(program, "grep") == [0]


def test_parallel_searches_are_all_counted_and_bring_one_reminder(program):
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda _: program.after(*CALLS["grep"]).model, range(8))
    assert "".join(answers) == REMINDER
