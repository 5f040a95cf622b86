import subprocess

import pytest

from build.release import write_plugin_archive
from tests.cli.test_doctor import findings
from tests.hooks.test_mdsel_reminder import REMINDER
from tests.support.claude_host import run, run_command, say, tool

pytestmark = [pytest.mark.host, pytest.mark.oldest_too]


@pytest.mark.parametrize("part", ["", ".claude-plugin/plugin.json"])
def test_the_host_validates_the_plugin(program, plugin, claude_binary, part):
    # Given the folder, the host checks the marketplace.
    arguments = ["plugin", "validate", "--strict", plugin / part]
    done = run_command(claude_binary, *arguments, home=program.home, cwd=program.project)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("name", ["guide.md", ".docs/deep/GUIDE.MD"])
def test_the_model_is_reminded(program, claude, name):
    path = program.write(name, "word " * 201)
    result = claude("go", [tool("Read", file_path=str(path)), say("done")], allowed_tools=["Read"])
    assert result.model_saw(REMINDER)
    assert result.user_saw(REMINDER)


def test_the_host_installs_the_unpacked_archive(program, plugin, claude_binary):
    archive = program.home / "plugin.tar.gz"
    write_plugin_archive(plugin / "scripts/tenterhook", program.write("NOTICES"), archive)
    subprocess.run(["tar", "xzf", archive], cwd=program.home, check=True)

    def host(*arguments):
        done = run_command(claude_binary, *arguments, home=program.home, cwd=program.project)
        assert done.returncode == 0, done.stdout + done.stderr

    host("plugin", "marketplace", "add", program.home / "tenterhook")
    host("plugin", "install", "tenterhook@tenterhook")
    path = program.write("guide.md", "word " * 201)
    turns = [tool("Read", file_path=str(path)), say("done")]
    result = run(program.project, "go", turns, home=program.home, binary=claude_binary)
    assert result.model_saw(REMINDER)
    assert result.model_saw("mcp__plugin_tenterhook_mdsel__mdsel_index")
    assert "plugin tenterhook@tenterhook" in findings(program, "ok")
    assert findings(program, "broken") == ""

    host("plugin", "uninstall", "tenterhook@tenterhook")
    assert "not registered" in findings(program, "broken")
