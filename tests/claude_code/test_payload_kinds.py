"""Payloads of other hosts, of older versions, and of the rarer shell tools."""

import json
import re

import pytest

from tenterhook.hooks.table import REGISTRY
from tenterhook.hosts.claude_code.setup import registration
from tests.support import flow
from tests.support.instructions import touch

# What sets each host's events apart: fields, and variables. Copilot's own are in tests/copilot.
HOSTS = {
    "Gemini CLI": ({"timestamp": "2026-12-25T16:51:38.285Z"}, {}),
    "Gemini CLI in Copilot's shell": (
        {"timestamp": "2026-12-25T16:51:38.285Z"},
        {"COPILOT_CLI": 1},
    ),
    "started by a hook of Copilot's": ({}, {"COPILOT_PROJECT_DIR": "/project"}),
    "Cursor, started so": ({"timestamp": 1, "cursor_version": "2"}, {"COPILOT_PROJECT_DIR": "/a"}),
    "Cursor": ({"cursor_version": "2.4.0", "workspace_roots": ["/project"]}, {}),
    "Codex": ({"turn_id": "1"}, {}),
    "Codex, between turns": ({"transcript_path": "/sessions/rollout-2026-12-25-1.jsonl"}, {}),
}


@pytest.mark.parametrize(("fields", "env"), HOSTS.values(), ids=HOSTS)
def test_no_hook_acts_for_another_host(program, fields, env):
    assert program.prompt("/ralph-loop tidy up", env=env, **fields).stdout == ""
    assert program.before("Bash", {"command": "vim a"}, env=env, **fields).stdout == ""
    assert not program.state.exists()
    payload = json.dumps(program.payload("Stop", **fields))
    assert "not from Claude Code" in program.run("explain", stdin=payload, env=env).stderr


def test_claude_code_started_in_copilots_shell_is_still_itself(program):
    assert program.before("Bash", {"command": "vim a"}, env={"COPILOT_CLI": 1}).denied


@pytest.mark.parametrize("tool", ["Monitor", "PowerShell"])
def test_every_shell_tool_gets_the_shell_hooks(program, tool):
    assert program.before(tool, {"command": "vim a"}).denied
    entries = registration.hook_entries(REGISTRY, "tenterhook")
    for event in ("PreToolUse", "PostToolUse", "PostToolUseFailure"):
        assert any(re.fullmatch(group["matcher"], tool) for group in entries[event])


@pytest.mark.parametrize(("version", "ours"), [("2-1-280", True), ("2-1-281", False), ("", True)])
def test_agents_files_are_sent_where_the_host_loads_none(program, version, ours):
    program.env["CLAUDE_CODE_ENTRYPOINT"] = "cli"
    program.env["AI_AGENT"] = f"claude-code_{version}_harness" if version else None
    program.write("AGENTS.md", "Root rule.")
    program.write("src/AGENTS.md", "Inner rule.")
    assert ("Root rule." in flow.start(program, "startup").model) == ours
    told = touch(program, "src/a.py")
    assert ("Inner rule." in told, "Root rule." in told) == (ours, False)


@pytest.mark.parametrize(("version", "ours"), [("2.1.114", True), ("2.1.358", False)])
def test_the_transcript_tells_the_version_too(program, version, ours):
    program.env["AI_AGENT"] = "some editor"
    program.write("AGENTS.md", "Root rule.")
    rows = [{"toolUseResult": {"version": "1.0.0"}, "version": version}, {"type": "mode"}]
    transcript = program.write("t.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    assert ("Root rule." in touch(program, "a.py", transcript_path=transcript)) == ours
