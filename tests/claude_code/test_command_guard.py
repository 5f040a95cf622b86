"""The guard, in the real Claude Code. Only a scratch project is ever at risk."""

import pytest

from tests.support import git
from tests.support.claude_host import tool

pytestmark = [pytest.mark.host, pytest.mark.oldest_too]

TOOLS = ["Read", "Bash", "Grep"]


def test_a_wipe_is_refused_and_a_cleanup_runs(claude, program):
    git.run(program, "init", "-q")
    program.write("build/a.o")
    turns = [tool("Bash", command=line) for line in ("sh -c 'rm -rf .git'", "rm -rf build")]
    result = claude("go", turns, allowed_tools=TOOLS)
    assert result.model_saw("(rule wipe-repository)")
    assert (program.project / ".git/HEAD").exists()
    assert not (program.project / "build").exists()


def test_what_init_proposes_asks_before_secrets_and_lost_work(claude, program):
    git.run(program, "init", "-q")
    work = program.write("work.txt", "old\n")
    git.run(program, "add", ".")
    git.run(program, "commit", "-qm", "first")
    work.write_text("not yet committed\n")
    secret = str(program.write(".env", "KEY=the-secret\n"))
    program.write(".env.example", "KEY=an-example\n")
    assert program.run("init", "--yes").code == 0
    turns = [
        tool("Read", file_path=secret),
        tool("Grep", pattern="KEY", path=secret, output_mode="content"),
        tool("Bash", command="cat .env"),
        tool("Bash", command="cat .env.example"),
        tool("Bash", command="git reset --hard"),
    ]
    result = claude("go", turns, allowed_tools=TOOLS)
    assert not result.model_saw("the-secret")
    assert result.model_saw("an-example")
    assert result.model_saw("(rule read-secret)")
    assert result.model_saw("(rule discard-work)")
    assert work.read_text() == "not yet committed\n"
