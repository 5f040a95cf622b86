import json

import pytest

from tests.support.flow import configure, start, step, stop, usage

ONLY = "context-window-monitor"

CASES = {
    "just under": (159_999, 200_000, ""),
    "at 80%": (160_000, 200_000, "80% of the point where the host compacts it (160,000 of 200,000"),
    "a little over": (205_000, 200_000, "100%"),
    "healthy on a large model": (156_000, 1_000_000, ""),
    "large model": (
        300_000,
        1_000_000,
        "81% of the point where the host compacts it (300,000 of 367",
    ),
    "window not reported": (190_000, 0, ""),
}


@pytest.mark.parametrize(("tokens", "window", "warning"), CASES.values(), ids=CASES)
def test_table(program, tokens, window, warning):
    answer = step(program, **usage(program, tokens, window))
    assert warning in answer.user and answer.silent == (not warning) and not answer.model


def test_a_disproved_limit_gives_tokens_and_no_percentage(program):
    warning = step(program, **usage(program, 289_000)).user
    assert "289,000 tokens" in warning and "%" not in warning
    assert step(program, **usage(program, 290_000)).silent


def test_a_disproved_setting_gives_way_to_the_hosts_figure(program):
    configure(program, ONLY, compaction_tokens=200_000)
    assert "of 200,000" in step(program, **usage(program, 170_000, 1_000_000)).user
    assert step(program, **usage(program, 289_000, 1_000_000)).silent


def test_once_and_again_after_a_compaction(program):
    full = usage(program, 170_000)
    assert stop(program, **full).user
    start(program, "resume")
    assert step(program, **full).silent
    start(program, "compact")
    assert step(program, **full).user


def test_follows_the_hosts_settings(program):
    program.write(".claude/settings.json", json.dumps({"autoCompactWindow": 150_000}))
    assert "of 117,000" in step(program, **usage(program, 95_000, 1_000_000)).user


def test_a_subagents_step_and_a_missing_transcript_pass(program):
    assert step(program, agent_id="a1", **usage(program, 170_000)).silent
    assert step(program, transcript_path=program.home / "none").silent
