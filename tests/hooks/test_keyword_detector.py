import re

import pytest

ONLY = "keyword-detector"
CASES = {
    "[ultrawork] ship it": ["ultrawork"],
    "why is it slow [ANALYZE]": ["analyze"],
    "[Search-Mode] for callers": ["search"],
    "[search][plan-mode] a cache [plan]": ["search", "plan"],
    "ulw fix the tests [ultrawork]": ["ultrawork"],
    "/review [analyze]": ["analyze"],
    "search the code, analyze it and plan": [],
    "Look at StatefulWidget, interface.hpp and ralph-state.json": [],
    "ultrawork is broken: there is a bug in ultrawork": [],
    "Don't stop the running processes": [],
    "my config has\n[search]\nhost = a": [],
    "the [search] button is broken": [],
    "items[0] and [unknown]": [],
    'see `[plan]`, "[plan]", [plan](a.md) and app/[plan]/a.ts': [],
    "<task-notification>\ndone\n</task-notification> [plan]": [],
}


def modes(answer):
    return re.findall(r"The user asked for (\S+) mode", answer.model)


@pytest.mark.parametrize(("prompt", "expected"), CASES.items())
def test_table(program, prompt, expected):
    answer = program.prompt(prompt)
    assert modes(answer) == expected
    assert len(answer.model) <= 320 * len(expected)


def test_not_in_a_subagent(program):
    assert program.prompt("[plan] it", agent_id="one").silent


def test_users_add_replace_and_remove_modes(program):
    own = {"[C++-Mode]": "Mind lifetimes.", "plan": "Plan briefly.", "search": ""}
    program.configure({"hooks": {ONLY: {"modes": own, "words": {"CPP": "c++"}}}})
    assert program.prompt("[c++] [plan] [search]").model == (
        "The user asked for c++ mode. Mind lifetimes.\n\n"
        "The user asked for plan mode. Plan briefly."
    )
    assert modes(program.prompt("cpp: port it, ulw")) == ["c++"]
