"""What `doctor` calls broken is what the real host does not run."""

import json

import pytest

from tests.support import claude_host

pytestmark = [pytest.mark.host, pytest.mark.oldest_too]

HOOK = {"type": "command", "command": "true"}
CHANGES = {
    "nothing": {},
    "an unknown key": {"noSuchKey": 1, "env": {"COUNT": 1}},
    "a string for a number": {"cleanupPeriodDays": "30"},
    "a string for a list": {"permissions": {"deny": "Bash"}},
    "a misspelt mode": {"permissions": {"defaultMode": "bypass"}},
    "a string for a timeout": {"hooks": {"PreToolUse": [{"hooks": [HOOK | {"timeout": "5"}]}]}},
    "a hook with no type": {"hooks": {"PreToolUse": [{"hooks": [{"command": "true"}]}]}},
    "a denied server": {"deniedMcpServers": [{"serverName": "mdsel"}]},
    "another denied server": {"deniedMcpServers": [{"serverName": "other"}]},
    "a server not allowed": {"allowedMcpServers": [{"serverName": "other"}]},
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_doctor_agrees_with_the_host(program, claude_binary, change):
    program.env = {"CLAUDE_CONFIG_DIR": program.home / ".claude"}
    program.run("install")
    path = program.home / ".claude/settings.json"
    settings = json.loads(path.read_text())
    settings["hooks"]["PreToolUse"] += change.get("hooks", {}).get("PreToolUse", [])
    path.write_text(json.dumps(change | settings))
    result = claude_host.run(program.project, "go", home=program.home, binary=claude_binary)
    works = bool(program.log()) and "mcp__mdsel__mdsel_index" in json.dumps(result.bodies())
    assert program.run("doctor").code == (0 if works else 1)
