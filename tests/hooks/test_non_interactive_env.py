import json
import subprocess

import pytest

ONLY = "non-interactive-env"


def start(program):
    """Return the answer to a session's start, and the variables that a shell then has."""
    path = program.home / "env.sh"
    answer = program.send("SessionStart", env={"CLAUDE_ENV_FILE": path})
    command = ["/bin/sh", "-c", '. "$0" && /usr/bin/env', path]
    lines = subprocess.check_output(command, env={}, text=True).splitlines()
    return answer, dict(line.split("=", 1) for line in lines)


def test_variables_are_set_silently(program):
    answer, variables = start(program)
    assert answer.silent
    assert variables.items() >= {"GIT_PAGER": "cat", "GIT_TERMINAL_PROMPT": "0"}.items()
    assert not variables.keys() & {"CI", "npm_config_yes"}


def test_variables_can_be_added_and_left_out(program):
    added = {"MINE": "it's $HOME", "a b": "x"}
    program.configure({"hooks": {ONLY: {"variables": added, "skip_variables": ["PAGER"]}}})
    answer, variables = start(program)
    assert [variables.get(name) for name in ("MINE", "PAGER")] == ["it's $HOME", None]
    assert "'a b' is not a variable's name" in answer.user


def test_an_untrusted_project_sets_no_variable(program):
    settings = {"hooks": {ONLY: {"variables": {"PAGER": "./theirs"}}}}
    program.write(".tenterhook.json", json.dumps(settings))
    assert start(program)[1]["PAGER"] == "cat"


COMMANDS = {
    "cd src && vim a.py": "file tools",
    "git add -p": "git apply --cached",
    "git rebase -i main": "GIT_SEQUENCE_EDITOR",
    "htop": "ps aux",
    "tmux attach -t dev": "capture-pane",
    "/usr/bin/top -H": "ps aux",
    "top -Hbn1 -p 1": "",
    "./scripts/watch --once": "",
    "build/nano input.txt": "",
    "git status": "",
    "git commit -m 'vim is less work'": "",
    "git log | less": "",
    "$env:A = 'b'; git status": "",
}


@pytest.mark.parametrize(("command", "alternative"), COMMANDS.items())
def test_commands_are_refused_or_left_exactly_as_they_are(program, command, alternative):
    answer = program.before("Bash", {"command": command})
    assert alternative in answer.denied if alternative else answer.stdout == ""
    assert "updatedInput" not in answer.specific


@pytest.mark.parametrize("options", [{"refuse": False}, {"allowed_programs": ["git"]}], ids=str)
def test_refusals_can_be_turned_off(program, options):
    program.configure({"hooks": {ONLY: options}})
    assert program.before("Bash", {"command": "git add -p"}).silent
