"""The guard's settings, through the program. No command here is ever run: each is only text."""

import json

import pytest

from tests.hooks.test_command_guard_cases import ASKED, REFUSED
from tests.support import git

ONLY = "command-guard"
CAREFUL = {"hooks": {"command-guard": {"level": "careful"}}}


def verdict(program, command):
    return program.before("Bash", {"command": command}).specific.get("permissionDecision", "")


@pytest.mark.parametrize("rule", [*REFUSED, *ASKED])
def test_each_rule_fires(program, rule):
    program.configure(CAREFUL if rule in ASKED else {})
    said = program.before("Bash", {"command": (REFUSED | ASKED)[rule][0]}).specific
    assert said["permissionDecision"] == ("ask" if rule in ASKED else "deny")
    assert f"(rule {rule})" in said["permissionDecisionReason"]


def test_a_refusal_names_its_rule_and_a_safer_way(program):
    assert program.before("Bash", {"command": "cd src && sudo rm -rf ../.git"}).denied == (
        "command-guard refused this call (rule wipe-repository), so nothing was run: "
        f"`rm -rf ../.git` would delete the project's history in {program.project}/.git. "
        "Move it aside instead, or start a new history with `git switch --orphan`. "
        "If it is really meant, leave it to the user."
    )
    assert "command-guard:wipe-repository" in program.run("log").stdout


@pytest.mark.parametrize("command", ["cat .env", "git push -f", "echo 'rm -rf /'", "rm -rf build"])
def test_the_default_level_passes_all_else(program, command):
    assert program.before("Bash", {"command": command}).silent


@pytest.mark.parametrize(
    ("tool", "key"), [("Read", "file_path"), ("Grep", "path"), ("mcp__files__get", "name")]
)
def test_careful_asks_before_any_tool_reads_a_secret(program, tool, key):
    program.configure(CAREFUL)
    asked = program.before(tool, {key: program.write(".env", "KEY=1")}).specific
    assert asked["permissionDecision"] == "ask"
    assert "(rule read-secret)" in asked["permissionDecisionReason"]
    assert program.before(tool, {key: program.write(".env.example", "KEY=")}).silent


def test_careful_asks_git_whether_there_is_work(program):
    program.configure(CAREFUL)
    git.run(program, "init", "-q")
    program.write("a.txt", "one")
    git.run(program, "add", ".")
    git.run(program, "commit", "-qm", "first")
    assert verdict(program, "git reset --hard") == ""
    program.write("a.txt", "two words")
    assert verdict(program, "git reset --hard") == "ask"


def test_the_user_lifts_one_rule_or_one_path(program):
    program.configure(CAREFUL)
    assert program.run("config", "disable", "command-guard:force-push").code == 0
    program.run("config", "set", "--add", "hooks.command-guard.allowed_paths", ".env.test")
    lines = ("git push -f", "cat .env.test", "git stash clear", "cat .env")
    assert [verdict(program, line) for line in lines] == ["", "", "ask", "ask"]


@pytest.mark.parametrize(
    "settings",
    [
        {"disabled_hooks": ["command-guard"]},
        {"disabled_hooks": ["all"]},
        {"disabled_hooks": ["command-guard:read-secret"]},
        {"hooks": {"command-guard": {"level": "default"}}},
        {"hooks": {"command-guard": {"allowed_paths": ["**"]}}},
    ],
)
def test_only_a_trusted_project_can_weaken_it(program, settings):
    program.configure(CAREFUL)
    program.write(".tenterhook.json", json.dumps(settings))
    assert verdict(program, "cat .env") == "ask"
    assert program.run("config", "--json").json["problems"]
    program.run("config", "trust")
    assert verdict(program, "cat .env") == ""


def test_any_project_can_make_it_careful(program):
    program.write(".tenterhook.json", json.dumps(CAREFUL))
    assert verdict(program, "cat .env") == "ask"


@pytest.mark.faults
def test_the_user_hears_of_a_line_that_was_not_checked(program):
    answer = program.before("Bash", {"command": "rm -r a" + "{1,2,3}" * 20})
    assert "command-guard" in answer.user
    assert not answer.denied
