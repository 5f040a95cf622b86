"""What `doctor` says of hooks that are not ours, and where it keeps quiet."""

import json
import subprocess

import pytest

from tests.cli.test_doctor import edit_settings, findings

SETTINGS = ".claude/settings.json"
DIR = '"$CLAUDE_PROJECT_DIR"'
SCRIPTS = {
    "ok.sh": "#!/bin/sh\n",
    "bare.sh": "true\n",
    "bare.py": "import sys\n",
    "env.sh": "#!/usr/bin/env -S sh -e\n",
    "lost.py": "#!/usr/bin/env -S no-such-runtime run\n",
    "moved.sh": "#!/no/such/shell\n",
    "dos.sh": "#!/usr/bin/env sh\r\ntrue\r\n",
    "sub/inner.sh": "#!/bin/sh\n",
}


def hook(command, **fields):
    return {"type": "command", "command": command, **fields}


def hooks(*handlers, event="Stop", **group):
    return {event: [{**group, "hooks": list(handlers)}]}


def warned(program, by_event, **settings):
    program.write(SETTINGS, json.dumps({"hooks": by_event, **settings}))
    return findings(program, "warning")


@pytest.fixture
def scripts(program):
    for name, content in SCRIPTS.items():
        program.write(name, content).chmod(0o755)
    program.write("plain.sh", "#!/bin/sh\n")
    program.write(".git/HEAD")
    program.write(program.home / "mine.sh", "#!/bin/sh\n").chmod(0o755)
    return program


@pytest.fixture
def installed(program):
    assert program.run("install", "--recommended").code == 0
    return program


DEAD = {
    "no-such-tool --fix": "`no-such-tool` is not on your PATH",
    "no-such-tool 2>/dev/null || true": "`no-such-tool` is not on your PATH",
    "cat | xargs -I {} no-such-tool {}": "`no-such-tool` is not on your PATH",
    'f=$(cat); FLAG=1 timeout 5 no-such-tool "$f"': "`no-such-tool` is not on your PATH",
    "sh -c 'no-such-tool'": "`no-such-tool` is not on your PATH",
    f"{DIR}/gone.sh": "gone.sh does not exist",
    "${CLAUDE_PROJECT_DIR:-.}/gone.sh": "gone.sh does not exist",
    'sh "$(git rev-parse --show-toplevel)/gone.sh"': "gone.sh does not exist",
    "sh -e ~/gone.sh": "my home/gone.sh does not exist",
    ". ./gone.sh": "gone.sh does not exist",
    "cd sub && ./ok.sh": "sub/ok.sh does not exist",
    "cd gone && ./ok.sh": "gone does not exist",
    "./plain.sh": "plain.sh is not executable",
    "./sub": "sub is a folder",
    "./lost.py": "lost.py needs `no-such-runtime`",
    "./moved.sh": "moved.sh needs /no/such/shell",
    "./dos.sh": "dos.sh has Windows line ends",
    "./bare.py": "bare.py does not start with `#!`",
    "$HOME/mine.sh": "$HOME has a space in it",
}
ALIVE = [
    f"{DIR}/ok.sh",
    '"$HOME/mine.sh"',
    "~/mine.sh",
    "sh plain.sh",
    "./bare.sh",
    "./env.sh",
    "./ok.sh gone.sh",
    "cd sub && ./inner.sh",
    "(cd sub && ./inner.sh); ./ok.sh",
    "read -r line; umask 077; exit 0",
    "echo no-such-tool",
    "say() { true; }; say",
    "command -v no-such-tool >/dev/null && no-such-tool; true",
    "[ ! -x ./gone.sh ] || ./gone.sh",
    'if [ -n "$REMOTE" ]; then no-such-tool; fi',
    "no-such-tool || ./ok.sh",
    "${TOOL:-true}",
    "./o*.sh",
    "cp ok.sh made.sh && ./made.sh",
    "echo true > ./built.sh; sh ./built.sh",
    'PATH="$PWD/sub:$PATH" inner.sh',
    "env -C sub ./inner.sh",
    "sh -c 'echo a/b.sh'",
]


@pytest.mark.parametrize("command", [*DEAD, *ALIVE])
def test_a_command_is_called_dead_if_the_shell_fails_at_it(scripts, command):
    said = warned(scripts, hooks(hook(command)))
    if command in DEAD:
        assert f"{SETTINGS}: hooks.Stop[0].hooks[0] cannot run: " in said
        assert DEAD[command] in said
    else:
        assert said == ""
    done = subprocess.run(
        ["/bin/sh", "-c", command.removesuffix(" || true")],
        cwd=scripts.project,
        env=scripts.environment(),
        input=b"a\n",
        capture_output=True,
    )
    assert bool(done.returncode) == (command in DEAD)


@pytest.mark.parametrize(
    ("command", "is_dead"),
    [
        ("node gone.js", True),
        ("uv run --quiet gone.py", True),
        ("npx tsx hooks/gone.ts", True),
        ("node hooks/gone", False),
        ("node -e a/b.js", False),
        ("npx some/package", False),
        ("npx highlight.js", False),
        ("uv run --directory sub inner.sh", False),
        ("uv run pytest tests/gone.py", False),
    ],
)
def test_the_script_of_an_interpreter(program, command, is_dead):
    for name in ("node", "uv", "npx"):
        program.write(program.home / "bin" / name, "#!/bin/sh\n").chmod(0o755)
    program.env["PATH"] = program.home / "bin"
    assert ("does not exist" in warned(program, hooks(hook(command)))) == is_dead


def test_with_arguments_there_is_no_shell(scripts):
    assert warned(scripts, hooks(hook("${CLAUDE_PROJECT_DIR}/ok.sh", args=["a || b"]))) == ""
    for command in ("$CLAUDE_PROJECT_DIR/ok.sh", "~/mine.sh", "sh plain.sh"):
        assert "cannot run" in warned(scripts, hooks(hook(command, args=[])))


def test_a_path_from_the_settings_is_not_known(program):
    assert warned(program, hooks(hook("no-such-tool")), env={"PATH": "/opt/bin"}) == ""


def test_one_cause_is_one_finding_and_there_is_a_limit(program):
    said = warned(program, hooks(*[hook("./gone.sh")] * 6))
    assert "\n" not in said and said.endswith("hooks.Stop[0].hooks[3] and 2 more.")
    said = warned(program, hooks(*(hook(f"./gone-{number}.sh") for number in range(30))))
    assert said.count("\n") == 20 and "10 more faults" in said


def test_they_are_warnings_and_no_registration(program):
    assert "gone.sh" in warned(program, hooks(hook("./gone.sh")))
    assert "not registered" in findings(program, "broken")
    program.run("install", "--recommended")
    program.run("install", "--host", "opencode")
    program.run("config", "trust")
    assert findings(program, "warning").count("gone.sh") == 1
    assert program.run("doctor").code == 0


def test_in_opencode_only_while_we_run_them(program):
    program.write(program.home / SETTINGS, json.dumps({"hooks": hooks(hook("./gone.sh"))}))

    def is_named():
        return "gone.sh" in program.run("doctor", "--host", "opencode").stdout

    assert not is_named()
    program.run("install", "--host", "opencode")
    assert is_named()
    program.run("config", "disable", "claude-code-hooks")
    assert not is_named()


def test_no_hook_is_run(program):
    program.write("run.sh", "#!/bin/sh\ntouch ran\n").chmod(0o755)
    assert warned(program, hooks(hook("./run.sh"), hook("echo $(./run.sh)"))) == ""
    assert not (program.project / "ran").exists()


def test_a_project_leads_to_no_file_or_variable_outside_it(program):
    outside = program.write(program.home / "private", "#!/SECRET\n")
    outside.chmod(0o755)
    (program.project / "link.sh").symlink_to(outside)
    program.env["TOKEN"] = "SECRET"
    commands = ("~/private", "./link.sh", "'../my home/private'", "./$TOKEN")
    assert warned(program, hooks(*map(hook, commands))) == ""

    other = program.write(program.home / "other.json", json.dumps({"hooks": {"SECRET": []}}))
    (program.project / ".claude/settings.local.json").symlink_to(other)
    program.write(program.home / SETTINGS, json.dumps({"hooks": hooks(hook("./link.sh"))}))
    assert findings(program, "warning") == ""
    edit_settings(program, hooks=hooks(hook("~/private")))
    assert "needs /SECRET" in findings(program, "warning")


@pytest.mark.parametrize("value", [None, 7, "\x1b[2J\n\0", [[]], {"hooks": {"a": None}}])
def test_any_value_in_any_place(program, value):
    keys = ("type", "command", "args", "if", "shell", "timeout")
    groups = [value, {"hooks": value}, {"matcher": value, "hooks": [hook("true"), value]}]
    groups.append({"hooks": [hook("true") | {key: value} for key in keys]})
    assert "hooks.PostToolUse[0]" in warned(program, {"PostToolUse": groups, str(value): value})
    assert "\x1b" not in program.run("doctor").stdout


def test_a_misspelt_event_gets_its_right_name(program):
    warned(program, hooks(hook("true"), event="post_tool_use"))
    assert '"PostToolUse"' in program.run("doctor").stdout


@pytest.mark.parametrize(
    ("event", "command", "replacement"),
    [
        ("PostToolUse", "sh ~/lean-validator.sh", "lean-validator"),
        ("Stop", "~/.local/bin/tenterhook hook --only ralph-loop", "ralph-loop"),
        ("Notification", "notify-send Claude waiting", "session-notification"),
        ("Stop", "osascript -e 'display notification \"done\"'", "session-notification"),
        ("Stop", "osascript -e beep", ""),
        ("PostToolUse", "notify-send edited", ""),
        ("PostToolUse", "echo comment-checker", ""),
    ],
)
def test_a_job_of_one_of_our_hooks(program, event, command, replacement):
    for name in ("lean-validator.sh", "bin/notify-send", "bin/osascript"):
        program.write(program.home / name, "#!/bin/sh\n").chmod(0o755)
    program.env["PATH"] = f"{program.home}/bin:/usr/bin:/bin"
    assert "replaces" not in warned(program, hooks(hook(command), event=event))
    assert ("replaces" in program.run("install", "--recommended").stdout) == bool(replacement)
    assert ("replaces" in findings(program, "warning")) == bool(replacement)
    if replacement:
        assert f"which {replacement} replaces" in findings(program, "warning")
        program.run("config", "disable", replacement)
        assert "replaces" not in findings(program, "warning")


@pytest.mark.parametrize(
    ("on", "run", "event", "matcher", "command", "is_doubled"),
    [
        ("stop", "./ok.sh all", "Stop", "", f"cd {DIR} && {DIR}/ok.sh  'all' || true", True),
        ("edit", "wc -l {files}", "PostToolUse", "Edit|Write", "cat | xargs wc -l", True),
        ("edit", "wc -l {files}", "PostToolUse", "", 'f=$(cat); wc -l "$f"', True),
        ("start", "ls -a", "SessionStart", "startup", "ls -a", True),
        ("stop", "ls -a", "SessionStart", "", "ls -a", False),
        ("stop", "ls -a", "Stop", "", "ls -l", False),
        ("stop", "ls && wc", "Stop", "", "ls", False),
        ("stop", "ls", "Stop", "", "cd sub && ls", False),
        ("edit", "ls", "PostToolUse", "Bash", "ls", False),
        ("edit", "ls", "PostToolUse", "TodoWrite", "ls", False),
    ],
)
def test_a_command_of_the_config(installed, scripts, on, run, event, matcher, command, is_doubled):
    installed.configure({"commands": [{"on": on, "run": run}]})
    said = warned(installed, hooks(hook(command), event=event, matcher=matcher))
    assert ("as commands[0] in" in said) == is_doubled


def test_a_command_that_does_not_run_doubles_nothing(installed):
    commands = [{"name": "list", "on": "stop", "run": "ls"}]
    installed.write(".tenterhook.json", json.dumps({"commands": commands}))
    assert "commands[0] in" not in warned(installed, hooks(hook("ls")))
    installed.write(".tenterhook.json", "{}")
    all_on = findings(installed, "ok")
    installed.configure({"commands": commands, "disabled_hooks": ["user-commands:list"]})
    assert findings(installed, "warning") == ""
    assert findings(installed, "ok") == all_on
