import pytest

from tests.hooks.test_mdsel_reminder import REMINDER
from tests.support.claude_host import run_command, say, tool

pytestmark = [pytest.mark.host, pytest.mark.oldest_too]


def test_the_host_validates_the_plugin(program, plugin, claude_binary):
    arguments = ["plugin", "validate", "--strict", plugin]
    done = run_command(claude_binary, *arguments, home=program.home, cwd=program.project)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("name", ["guide.md", ".docs/deep/GUIDE.MD"])
def test_the_model_is_reminded(program, claude, name):
    path = program.write(name, "word " * 201)
    result = claude("go", [tool("Read", file_path=str(path)), say("done")], allowed_tools=["Read"])
    assert result.model_saw(REMINDER)
    assert result.user_saw(REMINDER)
