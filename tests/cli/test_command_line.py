import os
import pty
import subprocess

import pytest

from tenterhook import __version__
from tenterhook.cli.main import COMMANDS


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
    ],
)
def test_a_typo_gets_a_suggestion(program, arguments, meant):
    answer = program.run(*arguments)
    assert answer.code != 0
    assert f'Did you mean "{meant}"?' in answer.stderr


def on_terminal(program, *arguments, **env):
    ours, theirs = pty.openpty()
    subprocess.run(
        [program.executable, *arguments], stdin=theirs, stdout=theirs, env=program.environment(env)
    )
    os.close(theirs)
    printed = os.read(ours, 1 << 16)
    os.close(ours)
    return printed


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
    script = program.run("completions", shell).stdout
    printed = subprocess.check_output(
        [shell, "-c", f"{script}\n{trial}"], env=program.environment(), text=True
    )
    assert printed.split() == ["--dry-run"]


def test_zsh_takes_the_completions(program):
    completions = program.run("completions", "zsh").stdout
    script = f"autoload compinit; compinit -u\n{completions}echo $_comps[tenterhook]"
    assert "_tenterhook" in subprocess.check_output(
        ["zsh", "-fc", script], env=program.environment(), text=True
    )
