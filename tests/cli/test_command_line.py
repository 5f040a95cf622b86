import json
import os
import pty
import re
import subprocess
from contextlib import suppress

import pytest

from tenterhook import __version__
from tenterhook.cli.main import COMMANDS
from tests.support.needs import need


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_has_examples(program, command):
    answer = program.run(*command.split(), "--help")
    assert answer.code == 0
    assert "examples:" in answer.stdout


def test_version(program):
    assert program.run("--version").stdout == f"tenterhook {__version__}\n"


@pytest.mark.parametrize(
    ("arguments", "meant"),
    [
        (["instal"], "install"),
        (["install", "--dryrun"], "--dry-run"),
        (["install", "--host", "claude"], "claude-code"),
        (["config", "disable", "thinkmode"], "think-mode"),
        (["install", "opencode"], "--host opencode"),
        (["list", "ralph"], "ralph-loop"),
    ],
)
def test_a_typo_gets_a_suggestion(program, arguments, meant):
    answer = program.run(*arguments)
    assert answer.code != 0
    assert f'Did you mean "{meant}"?' in answer.stderr
    assert len(answer.stderr) < 200


def on_terminal(program, *arguments, **env):
    ours, theirs = pty.openpty()
    printed = b""
    with subprocess.Popen(
        [program.executable, *arguments],
        stdin=theirs,
        stdout=theirs,
        cwd=program.project,
        env=program.environment(env),
    ):
        os.close(theirs)
        with suppress(OSError):  # How Linux ends a terminal's output.
            while chunk := os.read(ours, 1 << 16):
                printed += chunk
    os.close(ours)
    return printed


@pytest.mark.parametrize("columns", [80, 120])
def test_reports_fit_the_terminal(program, columns):
    program.configure({"hooks": {"ralph-loop": {"verify_commands": ["make check"] * 12 + ["end"]}}})
    program.write("a.md", "word " * 300)
    hook = {"name": "anthropic-context-window-limit-recovery", "actions": ["TellUser", "Notify"]}
    hook |= {"microseconds": 900, "characters": 400}
    call = {"time": 4e9, "session": "s" * 36, "event": "api_failure", "hooks": [hook]}
    program.write(program.state / "log.jsonl", json.dumps(call) + "\n")
    for command, whole in {
        "install": "`tenterhook install --recommended`",
        "doctor": "~/.local/bin/tenterhook",
        "list": "Calls you back when the agent needs you.",
        "list think-mode": '"think hard"',
        "config": '"end"]',
        "explain Bash vim": "refused; the model sees:",
        "log": "told you, notified you",
        "stats": "100",
    }.items():
        printed = on_terminal(program, *command.split(), COLUMNS=columns).decode()
        printed = re.sub(r"\x1b\[\d+m", "", printed)
        # A path is never broken, however long it is.
        lines = printed.replace(str(program.project), "PROJECT").splitlines()
        assert max(map(len, lines)) <= columns, printed
        assert whole in printed


def test_a_narrow_list_says_where_each_hook_acts(program):
    printed = re.sub(r"\x1b\[\d+m", "", on_terminal(program, "list", COLUMNS=80).decode())
    acting = dict(re.findall(r"(?m)^(\S+) +on +(.*?)\r", printed))
    assert (acting["ralph-loop"], acting["think-mode"]) == ("all", "opencode")
    assert acting["tool-output-truncator"] == "all but codex, gemini"


def test_a_pipe_gets_whole_lines(program):
    rows = program.run("config", env={"COLUMNS": 40}).stdout.splitlines()
    assert any(
        re.fullmatch(r"hooks.rules-injector.skip_folders +default +\[.*\]", it) for it in rows
    )


def test_colour_only_on_a_terminal(program):
    assert b"\x1b[" in on_terminal(program, "list", "think-mode")
    assert b"\x1b[" not in on_terminal(program, "list", "think-mode", NO_COLOR="1")
    assert "\x1b[" not in program.run("list").stdout


def test_alone_on_a_terminal_it_shows_help(program):
    assert b"usage:" in on_terminal(program)


def test_a_closed_pipe_is_no_error(program):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [program.executable, "list"],
        stdout=writing,
        stderr=subprocess.PIPE,
        env=program.environment(),
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("shell", "trial"),
    [
        (
            "bash",
            "COMP_WORDS=(tenterhook install --dr) COMP_CWORD=2; _tenterhook; echo $COMPREPLY",
        ),
        ("fish", "complete -C 'tenterhook install --dr'"),
    ],
)
def test_completions(program, shell, trial):
    need(shell)
    script = program.run("completions", shell).stdout
    printed = subprocess.check_output(
        [shell, "-c", f"{script}\n{trial}"], env=program.environment(), text=True
    )
    assert printed.split() == ["--dry-run"]


@pytest.mark.needs("zsh")
def test_zsh_takes_the_completions(program):
    completions = program.run("completions", "zsh").stdout
    script = f"autoload compinit; compinit -u\n{completions}echo $_comps[tenterhook]"
    assert "_tenterhook" in subprocess.check_output(
        ["zsh", "-fc", script], env=program.environment(), text=True
    )
