"""The user's commands and rules, in the real OpenCode."""

import pytest

from tests.support import git
from tests.support.scripted_model import call, say

pytestmark = pytest.mark.host


def test_text_a_formatter_and_a_notice(opencode, program):
    formatter = "echo {files} >> runs.log; sed -i 's/  */ /g' {files}"
    commands = [
        # Longer than the plugin would wait for any other hook.
        {"on": "start", "run": "sleep 7; echo started-$((6 * 7))"},
        {"on": "prompt", "run": "tr a-z A-Z"},
        {"on": "edit", "files": ["*.txt"], "run": formatter},
        {"on": "edit", "files": ["*.txt"], "run": "! grep -Hn TODO {files}"},
        {"on": "notice", "run": "cat > notice.log"},
    ]
    program.configure({"commands": commands})
    writes = [
        call("write", filePath=name, content="x   =   1\nname\n") for name in ("a b.txt", "c.txt")
    ]
    turns = [
        {"blocks": [block for write in writes for block in write["blocks"]]},
        call("edit", filePath="a b.txt", oldString="name", newString="TODO   name"),
        say("All done."),
    ]
    result = opencode("whisper", turns, settle=2)
    assert "started-42" in result.sent(0)
    assert "WHISPER" in result.sent(0)
    assert "failed" not in result.sent(1)
    assert "a b.txt:2:TODO name" in result.sent(2)
    assert (program.project / "a b.txt").read_text() == "x = 1\nTODO name\n"
    assert len((program.project / "runs.log").read_text().splitlines()) == 2
    assert "All done." in (program.project / "notice.log").read_text()


def test_a_commit_and_a_stop_wait_for_their_checks(opencode, program):
    git.run(program, "init", "-q")
    program.write("src/answer", "42\n")
    check = "grep -q 42 src/answer || { echo wrong: $(cat src/answer); exit 1; }"
    commands = [{"on": "commit", "run": check}, {"on": "stop", "files": ["src/**"], "run": check}]
    program.configure({"commands": commands})
    identity = "-c user.name=t -c user.email=t@example.com"
    commit = call("bash", command=f"git {identity} commit --allow-empty -m first")
    turns = [
        call("bash", command="echo 41 > src/answer"),
        commit,
        say("Done."),
        call("bash", command="echo 42 > src/answer"),
        commit,
        say("Mended."),
    ]
    result = opencode("go", turns, settle=2)
    assert "must pass before a commit" in result.sent(2)
    assert result.sent(3).count("wrong: 41") == 2
    assert "(root-commit)" not in result.sent(4)
    assert "(root-commit)" in result.sent(5)
    assert len(result.bodies()) == len(turns)


def test_rules(opencode, program):
    program.write("vault/key.txt", "the-secret\n")
    rules = [
        {"on": "read", "files": ["vault/**"], "action": "deny", "message": "Keep out."},
        {"on": "shell", "command": "touch *", "action": "ask", "message": "Is it needed?"},
        {"on": "write", "files": ["migrations/**"], "action": "deny"},
        {"on": "write", "matches": r"console\.log", "action": "tell", "message": "Use the logger."},
        {"on": "prompt", "matches": "(?i)deploy", "action": "tell", "message": "Read the guide."},
    ]
    program.configure({"rules": rules})

    def add(name):
        lines = ["*** Begin Patch", f"*** Add File: {name}", "+console.log(1)", "*** End Patch"]
        return call("apply_patch", patchText="\n".join(lines))

    turns = [
        call("read", filePath="vault/key.txt"),
        call("bash", command="cat key.txt", workdir="vault"),
        call("grep", pattern="the", path="vault"),
        call("bash", command="touch made"),
        add("a.ts"),
        add("migrations/1.ts"),
        say("Done."),
    ]
    result = opencode("Deploy it", turns, model="gpt-5")
    assert "Read the guide." in result.sent(0)
    assert "the-secret" not in result.sent()
    assert result.sent().count("Keep out.") == 3
    assert "Is it needed? This needs the user's approval" in result.sent(4)
    assert "Use the logger." in result.sent(5)
    assert "forbids writing migrations/1.ts" in result.sent(6)
    made = {path.name for path in program.project.iterdir()}
    assert made & {"made", "migrations", "a.ts"} == {"a.ts"}
