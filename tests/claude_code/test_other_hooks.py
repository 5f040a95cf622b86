"""The hooks that `doctor` calls dead or malformed are those that the real host does not run."""

import json
import re

import pytest

from tenterhook.hosts.claude_code.setup.other_hooks import shapes
from tests.cli.test_doctor import findings
from tests.support import claude_host
from tests.support.claude_host import say, tool

pytestmark = pytest.mark.host

TOOL_MATCHERS = [
    "Bash", "bash", "Bash(echo *)", "Bash(echo:*)", "Bash(*)", "Bash(", "Write(*.py)",
    "Write(a|b/*.py)", "Write|Bash(echo *)", "Bash, Write", "Bash Write", "Bash | Write", "Bas.",
    "**", "*.py", r".*\.py$", "(?i)bash", "(?i:bash)", 'tool == "Bash"', 'a == "b" || c',
    "Bash:echo", "Bash|*", "Bash|", "^(?<name>Bash)$", "Bas[h", "Bash++", "Bash(Output)?",
    "Bash(.*)", "Ba(sh|ke)", "Bash ?", "[^ ]+", "write_file", "mcp__plugin_tenterhook_mdsel",
    "mcp__plugin_tenterhook_mdsel__.*",
]  # fmt: skip
INDEX = "mcp__plugin_tenterhook_mdsel__mdsel_index"


def touch(name, **fields):
    return {"type": "command", "command": f"touch ran-{name}", **fields}


def ran(program, claude, settings):
    """Return the names of the hooks that the host runs in a short session."""
    turns = [
        tool("Bash", command="echo hello"),
        tool("Write", file_path=f"{program.project}/a.py", content=""),
        tool(INDEX, files=[str(program.write("a.md", "# A\n"))]),
        say("done"),
    ]
    claude("go", turns, settings=settings, allowed_tools=["Bash", "Write", INDEX])
    return {path.name.removeprefix("ran-") for path in program.project.glob("ran-*")}


def test_matchers_and_conditions(program, claude):
    cases = [("PreToolUse", matcher, {}) for matcher in TOOL_MATCHERS]
    cases += [("SessionStart", matcher, {}) for matcher in ("Bash", "startup,resume", "s.*", "*a")]
    cases += [(event, "Bash", {}) for event in ("Stop", "UserPromptSubmit", "PostToolBatch")]
    events = ("PreToolUse", "SessionStart", "UserPromptSubmit", "PostToolBatch", "Stop")
    cases += [(event, "", {"if": "Bash(*)"}) for event in events]
    cases.append(("Stop", "", {"command": "touch ran-plugin${CLAUDE_PLUGIN_ROOT}"}))
    by_event = {}
    for number, (event, matcher, fields) in enumerate(cases):
        group = {"matcher": matcher, "hooks": [touch(number, **fields)]}
        by_event.setdefault(event, []).append(group)
    fired = ran(program, claude, {"hooks": by_event})
    assert "plugin" not in fired
    for number, (event, matcher, fields) in enumerate(cases):
        alone = {"hooks": {event: [{"matcher": matcher, "hooks": [touch(number, **fields)]}]}}
        program.write(program.home / ".claude/settings.json", json.dumps(alone))
        assert bool(findings(program, "warning")) == (str(number) not in fired), cases[number]


WRONG = {
    "flat": [touch("it")],
    "text for a group": ["touch ran-it"],
    "no list": {"hooks": [touch("it")]},
    "text for a hook": [{"hooks": ["touch ran-it"]}],
    "matcher": [{"matcher": ["Bash"], "hooks": [touch("it")]}],
    **{
        f"{key} {value}": [{"hooks": [touch("it", **{key: value})]}]
        for key, value in [
            ("type", "shell"), ("type", "prompt"), ("type", "agent"), ("type", "http"),
            ("type", "mcp_tool"), ("async", "true"), ("asyncRewake", 1), ("args", "a"),
            ("shell", "zsh"), ("if", ["Bash"]), ("timeout", 0),
        ]
    },
}  # fmt: skip
OTHER = {"Stop": [{"hooks": [touch("other")]}]}
MALFORMED = {
    **{name: {"hooks": {"PreToolUse": groups, **OTHER}} for name, groups in WRONG.items()},
    "flat, later": {"hooks": {"PostToolUse": WRONG["flat"], **OTHER}},
    "no list, later": {"hooks": {"PostToolUse": WRONG["no list"], **OTHER}},
    "a field, later": {"hooks": {"PostToolUse": WRONG["args a"], **OTHER}},
    "flat, on a request": {"hooks": {"PermissionRequest": WRONG["flat"], **OTHER}},
    "outside": {"PreToolUse": [{"hooks": [touch("it")]}], "hooks": OTHER},
    "outside, later": {"PostToolUse": [{"hooks": [touch("it")]}], "hooks": OTHER},
    "an unknown event": {"hooks": {"postToolUse": [{"hooks": [touch("it")]}], **OTHER}},
}


@pytest.mark.parametrize("settings", MALFORMED.values(), ids=MALFORMED)
def test_shapes(program, claude, settings):
    fired = ran(program, claude, settings)
    said = findings(program, "warning")
    assert "settings.json: " in said
    assert fired == (set() if "ignores the whole file" in said else {"other"})


def test_we_know_the_hosts_events(program, claude_binary):
    program.write(program.home / ".claude/settings.json", '{"hooks": {"None": []}}')
    said = claude_host.run_command(claude_binary, "doctor", home=program.home, cwd=program.project)
    assert set(re.search("Valid events: (.*)", said.stdout)[1].split(", ")) == set(shapes.EVENTS)
