"""The user's commands and rules, in the real Claude Code."""

import pytest

from tests.support import git
from tests.support.claude_host import say, tool

pytestmark = [pytest.mark.host, pytest.mark.oldest_too]

TOOLS = ["Read", "Write", "Edit", "Bash", "Grep", "NotebookEdit"]


def together(*turns):
    return {"content": [block for turn in turns for block in turn["content"]]}


def test_text_at_the_start_and_on_a_prompt_and_a_notice(claude, program):
    commands = [
        # Longer than the host would wait for any other hook.
        {"on": "start", "run": "sleep 6; echo started-$((6 * 7))"},
        {"on": "prompt", "run": "tr a-z A-Z"},
        {"on": "notice", "run": "cat > notice.txt"},
    ]
    program.configure({"commands": commands})
    result = claude("whisper", [say("All done.")])
    assert result.model_saw("started-42")
    assert result.model_saw("WHISPER")
    assert "All done." in (program.project / "notice.txt").read_text()


def test_the_agent_can_edit_a_file_again_after_a_formatter(claude, program):
    first, second = program.project / "a b.txt", program.project / "-c.txt"
    formatter = "echo {files} >> runs.log; sleep 1; sed -i 's/  */ /g' {files}"
    program.configure({"commands": [{"on": "edit", "files": ["*.txt"], "run": formatter}]})
    turns = [
        together(
            tool("Write", file_path=str(first), content="x   =   1\nname\n"),
            tool("Write", file_path=str(second), content="y   =   2\n"),
        ),
        tool("Edit", file_path=str(first), old_string="name", new_string="other   name"),
        tool("Write", file_path=str(second), content="z   =   3\n"),
        tool("Edit", file_path=str(first), old_string="x = 1", new_string="x   =   4"),
        say("Done."),
    ]
    result = claude("go", turns, allowed_tools=TOOLS)
    assert not result.model_saw("tool_use_error")
    assert (first.read_text(), second.read_text()) == ("x = 4\nother name\n", "z = 3\n")
    runs = (program.project / "runs.log").read_text().splitlines()
    assert runs == ["a b.txt ./-c.txt", "a b.txt", "./-c.txt", "a b.txt"]


def test_a_failure_after_an_edit_reaches_the_model(claude, program):
    program.configure({"commands": [{"on": "edit", "run": "! grep -Hn TODO {files}"}]})
    write = tool("Write", file_path=str(program.project / "a.py"), content="# TODO\n")
    assert claude("go", [write], allowed_tools=TOOLS).model_saw("a.py:1:# TODO")


def test_a_commit_waits_for_its_check(claude, program):
    git.run(program, "init", "-q")
    check = "sleep 4; test -f ready || { echo not-$((1 + 1)); exit 1; }"
    program.configure({"commands": [{"on": "commit", "run": check}]})
    identity = "-c user.name=t -c user.email=t@example.com"
    commit = tool("Bash", command=f"git {identity} commit --allow-empty -m first")
    count = tool("Bash", command="echo commits: $(git rev-list --all --count); touch ready")
    result = claude("go", [commit, count, commit], allowed_tools=TOOLS)
    assert result.model_saw("not-2")
    assert result.model_saw("commits: 0")
    assert result.model_saw("(root-commit)")


def test_a_stop_command_sees_a_shell_edit_and_sends_the_agent_back(claude, program):
    program.write("src/answer", "42\n")
    check = (
        "echo run >> runs.log; grep -q 42 src/answer || { echo wrong: $(cat src/answer); exit 1; }"
    )
    program.configure({"commands": [{"on": "stop", "files": ["src/**"], "run": check}]})
    turns = [
        tool("Bash", command="true"),
        say("Nothing changed."),
        tool("Bash", command="echo 41 > src/answer"),
        say("Done."),
        tool("Bash", command="echo 42 > src/answer"),
        say("Mended."),
    ]
    result = claude(["look", "change"], turns, allowed_tools=TOOLS)
    assert result.model_saw("wrong: 41")
    assert len(result.bodies()) == len(turns)
    assert (program.project / "runs.log").read_text() == "run\n" * 2


def test_a_stop_command_gives_up(claude, program):
    program.configure({"commands": [{"on": "stop", "run": "false"}]})
    result = claude("go", [tool("Bash", command="touch new")], allowed_tools=TOOLS)
    assert result.model_saw("attempt 3 of 3")
    assert len(result.bodies()) == 5
    assert result.user_saw("still fails after 3 attempts")


def test_rules_deny_and_tell_and_a_new_one_needs_no_restart(claude, program):
    secret = program.write("vault/key.txt", "the-secret\n")
    program.write(
        "later.json", '{"rules": [{"on": "shell", "command": "touch *", "action": "deny"}]}'
    )
    rules = [
        {"on": "read", "files": ["vault/**"], "action": "deny", "message": "Keep out."},
        {"on": "write", "matches": r"console\.log", "action": "tell", "message": "Use the logger."},
        {"on": "prompt", "matches": "(?i)deploy", "action": "tell", "message": "Read the guide."},
    ]
    program.configure({"rules": rules})
    turns = [
        tool("Read", file_path=str(secret)),
        tool("Bash", command="cd vault && cat key.txt"),
        tool("Grep", pattern="the", path=str(secret.parent), output_mode="content"),
        tool("Write", file_path=str(program.project / "a.ts"), content="console.log(1)\n"),
        tool("Bash", command="cp later.json .tenterhook.json"),
        tool("Bash", command="touch made"),
    ]
    result = claude("Deploy it", turns, allowed_tools=TOOLS)
    assert not result.model_saw("the-secret")
    assert str(result.bodies()[-1]["messages"]).count("Keep out.") >= 3
    assert result.model_saw("Use the logger.")
    assert result.model_saw("Read the guide.")
    assert result.model_saw("rule project-1 forbids this command")
    assert not (program.project / "made").exists()


@pytest.mark.parametrize("mode", ["manual", "acceptEdits", "dontAsk", "bypassPermissions"])
def test_a_rule_that_asks_outranks_every_permission(claude, program, mode):
    rule = {"on": "write", "files": ["migrations"], "action": "ask", "message": "Is it needed?"}
    program.configure({"rules": [rule]})
    turns = [
        tool("Write", file_path=str(program.project / name), content="x")
        for name in ("migrations/1.sql", "other.sql")
    ]
    options = {"args": ["--permission-mode", mode], "env": {"IS_SANDBOX": "1"}}
    result = claude("go", turns, allowed_tools=TOOLS, **options)
    assert not (program.project / "migrations/1.sql").exists()
    assert (program.project / "other.sql").exists()
    assert result.model_saw("Is it needed?")


def test_a_rule_sees_a_notebook(claude, program):
    cell = '{"cell_type": "code", "id": "c", "source": "1", "metadata": {}, "outputs": []}'
    source = f'{{"cells": [{cell}], "metadata": {{}}, "nbformat": 4, "nbformat_minor": 5}}'
    kept, free = (str(program.write(name, source)) for name in ("kept.ipynb", "free.ipynb"))
    rule = {"on": "write", "files": ["kept.ipynb"], "action": "deny"}
    program.configure({"rules": [rule], "commands": [{"on": "edit", "run": "echo {files} > seen"}]})
    turns = [tool("Read", file_path=path) for path in (kept, free)]
    turns += [
        tool("NotebookEdit", notebook_path=path, cell_id="c", new_source="2")
        for path in (kept, free)
    ]
    assert claude("go", turns, allowed_tools=TOOLS).model_saw("forbids writing kept.ipynb")
    assert (program.project / "kept.ipynb").read_text() == source
    assert (program.project / "seen").read_text() == "free.ipynb\n"
