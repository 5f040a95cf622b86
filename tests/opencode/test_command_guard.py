"""The guard, in the real OpenCode. Only a scratch project is ever at risk."""

import pytest

from tests.support import git
from tests.support.scripted_model import call, say

pytestmark = pytest.mark.host


def test_both_levels(opencode, program):
    program.configure({"hooks": {"command-guard": {"level": "careful"}}})
    git.run(program, "init", "-q")
    program.write("build/a.o")
    program.write("id_ed25519", "the-secret\n")
    turns = [
        call("bash", command="rm -rf ../.git", workdir="build"),
        call("bash", command="rm -rf build"),
        call("read", filePath="id_ed25519"),
        call("bash", command="base64 < id_ed25519"),
        call("grep", pattern="the", include="id_*"),
        say("Done."),
    ]
    result = opencode("go", turns)
    assert "(rule wipe-repository)" in result.sent(1)
    assert result.sent().count("(rule read-secret)") == 3
    assert "the-secret" not in result.sent()
    assert (program.project / ".git/HEAD").exists()
    assert not (program.project / "build").exists()
