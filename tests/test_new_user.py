"""From the download to working hooks and back, as a new user goes about it."""

import json
import shutil
from dataclasses import replace

import pytest

from tests.hooks.test_mdsel_reminder import REMINDER
from tests.support import claude_host, git, opencode_host, scripted_model
from tests.support.claude_host import say, tool

pytestmark = pytest.mark.host

SETTINGS = '{\n\t"includeCoAuthoredBy": false,\n\t"permissions": {"allow": ["Bash(ls)"]}\n}'
GUIDE = "# Guide\n\n## Cache\n\n" + "word " * 300
PROOF = "theorem same : 1 = 1 := rfl\n"


def succeed(program, *arguments):
    answer = program.run(*arguments)
    assert (answer.code, answer.stderr) == (0, ""), answer.stdout
    return answer.stdout


@pytest.mark.needs(claude_host.CLAUDE, opencode_host.OPENCODE)
def test_install_doctor_both_hosts_uninstall(program):
    program.env = {"CLAUDE_CONFIG_DIR": program.home / ".claude", "CLAUDE_PROJECT_DIR": None}
    settings = program.write(program.home / ".claude/settings.json", SETTINGS)
    guide, proof = str(program.write("guide.md", GUIDE)), program.write("Same.lean", PROOF)
    download = program.write(program.home / "Downloads/tenterhook-linux-x86_64")
    shutil.copy(program.executable, download)
    succeed(replace(program, executable=download), "install", "--recommended")
    download.unlink()
    installed = replace(program, executable=program.home / ".local/bin/tenterhook")
    succeed(installed, "install", "--host", "opencode")
    assert "warning" not in succeed(installed, "doctor")

    turns = [
        tool("Read", file_path=guide),
        tool("mcp__mdsel__mdsel_index", files=[guide]),
        tool("Read", file_path=str(proof)),
        tool("Edit", file_path=str(proof), old_string="rfl", new_string="sorry"),
        say("done"),
    ]
    result = claude_host.run(
        program.project, "go", turns, home=program.home, allowed_tools=["Read", "Edit"]
    )
    for text in (REMINDER, "h2.0 Cache", "[math-forge] BLOCKED"):
        assert result.model_saw(text)
    assert proof.read_text() == PROOF

    turns = [scripted_model.call("read", filePath=guide), scripted_model.say("done")]
    assert REMINDER in opencode_host.run(program.project, "go", turns, home=program.home).sent()

    assert {entry["host"] for entry in program.log()} == {"claude-code", "opencode"}
    assert "blocked" in succeed(installed, "log")
    succeed(installed, "uninstall", "--host", "opencode")
    succeed(installed, "uninstall")
    assert settings.read_text() == SETTINGS
    assert "tenterhook" not in (program.home / ".claude/.claude.json").read_text()
    assert not (program.home / ".config/opencode/plugins").exists()
    assert not (program.home / ".local/bin").exists()


@pytest.mark.oldest_too
@pytest.mark.parametrize("scope", ["user", "project", "local", "local, in a worktree"])
def test_each_scope_gives_hooks_commands_and_tools(program, claude_binary, scope):
    if "worktree" in scope:
        program.project, scope = git.worktree(program), "local"
    program.env = {"CLAUDE_CONFIG_DIR": program.home / ".claude"}
    guide = str(program.write("guide.md", GUIDE))
    succeed(program, "install", "--scope", scope)
    turns = [
        tool("mcp__mdsel__mdsel_index", files=[guide]),
        say("half"),
        say("<promise>DONE</promise>"),
    ]
    result = claude_host.run(
        program.project,
        "/ralph-loop tidy up",
        turns,
        home=program.home,
        allowed_tools=["mcp__mdsel__mdsel_index"],
        binary=claude_binary,
    )
    for text in ("Work on this until it is finished: tidy up", "h2.0 Cache", "ITERATION 2/100"):
        assert result.model_saw(text), json.dumps(result.output)[-2000:]
