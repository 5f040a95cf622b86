import pytest

from tenterhook.hooks.empty_task_response_detector import NOTICE, REQUEST
from tests.support.program import captured

ONLY = "empty-task-response-detector"


def stop(program, **fields):
    return program.send("SubagentStop", **{"agent_id": "a1", "agent_type": "Explore", **fields})


STOPS = {
    "no message": ({}, True),
    "blank": ({"last_assistant_message": " \n\u200b"}, True),
    "a report": ({"last_assistant_message": "0"}, False),
    "already continued": ({"stop_hook_active": True}, False),
    "the compactor": ({"agent_type": ""}, False),
    "no state folder": ({"env": {"HOME": None}}, True),
}


@pytest.mark.parametrize(("fields", "asks"), STOPS.values(), ids=STOPS)
def test_who_is_asked(program, fields, asks):
    assert stop(program, **fields).blocked == REQUEST * asks


def test_each_subagent_is_asked_once(program):
    asked = [bool(stop(program, agent_id=agent).blocked) for agent in ("a1", "a2", "a1", "a1")]
    assert asked == [True, True, False, False]


@pytest.mark.parametrize(
    ("payload", "told"), [("Agent-empty", True), ("Agent", False), ("Agent-background", False)]
)
def test_which_results_the_parent_is_told_about(program, payload, told):
    response = captured(f"PostToolUse.{payload}")["tool_response"]
    assert program.after("Agent", {}, response).model == NOTICE * told


@pytest.mark.parametrize(
    ("error", "told"), [("No assistant messages found", True), ("Unknown agent type", False)]
)
def test_which_failures_the_parent_is_told_about(program, error, told):
    assert program.send("PostToolUseFailure", tool_name="Agent", error=error).model == NOTICE * told


def test_the_parent_of_a_background_subagent_is_told_once_with_its_news(program):
    news = "<task-notification><task-id>a1</task-id></task-notification>"
    stop(program)
    assert program.prompt(news).silent
    stop(program, stop_hook_active=True)
    assert program.prompt("what about a1?").silent
    assert program.prompt(news.replace("a1", "a2")).silent
    assert [program.prompt(news).model for _ in range(2)] == [NOTICE, ""]
