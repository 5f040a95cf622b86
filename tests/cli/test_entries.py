"""`explain`, `log`, `stats` and `list` show commands and rules one by one."""

import json

import pytest

from tests.support import flow


@pytest.fixture
def configured(program):
    commands = [
        {"name": "lint", "on": "edit", "run": "echo private > ran; exit 1"},
        {"on": "edit", "files": ["*.py"], "run": "true"},
    ]
    rules = [
        {"name": "pnpm", "on": "shell", "command": "npm *", "action": "deny"},
        {"name": "push", "on": "shell", "command": "git push *", "action": "ask"},
    ]
    program.configure({"commands": commands, "rules": rules})
    return program


@pytest.fixture
def used(configured):
    configured.after("Write", {"file_path": configured.write("a.py")})
    flow.step(configured)
    for line in ("npm i", "npm ci", "git push"):
        configured.before("Bash", {"command": line})
    return configured


def rows(answer):
    return [" ".join(line.split()) for line in answer.stdout.splitlines()]


def test_explain_names_each_entry_and_runs_none(configured):
    shown = rows(configured.run("explain", "Write", "a.py", "--new", "x"))
    assert shown[shown.index("lint: would run:") + 1] == "│ echo private > ran; exit 1"
    assert "user-2: would run:" in shown
    assert not (configured.project / "ran").exists()
    assert "pnpm: refused; the model sees:" in rows(configured.run("explain", "Bash", "npm i"))
    assert "push: you are asked; the user sees:" in rows(
        configured.run("explain", "Bash", "git push")
    )
    in_opencode = configured.run("explain", "--host", "opencode", "Bash", "git push")
    assert "push: refused; the model sees:" in rows(in_opencode)


def test_explain_says_when_there_are_none(program):
    shown = program.run("explain", "--all", "Bash", "ls").stdout
    assert "(the config has no rules): user-rules" in shown


def test_log(used):
    shown = [row.split(" ")[3:] for row in rows(used.run("log"))[1:]]
    did = {next(word for word in row if ":" in word): " ".join(row) for row in shown}
    assert did["user-commands:lint"].endswith("failed, told the model")
    assert did["user-commands:user-2"].endswith("passed")
    assert did["user-rules:pnpm"].endswith("blocked")
    assert did["user-rules:push"].endswith("asked you")
    (step,) = used.run("log", "--json", "--hook", "user-commands").json["entries"]
    assert [entry["result"] for entry in step["entries"]] == ["failed", "passed"]
    assert "private" not in json.dumps(used.log())


def test_stats(used):
    totals = {entry["name"]: entry for entry in used.run("stats", "--json").json["entries"]}
    assert (totals["user-rules:pnpm"]["calls"], totals["user-rules:pnpm"]["blocks"]) == (2, 2)
    assert totals["user-commands:lint"]["total_ms"] > 0
    names = [row.split(" ")[0] for row in rows(used.run("stats"))]
    assert names[names.index("user-rules") :][:3] == ["user-rules", "pnpm", "push"]


def test_list(configured):
    configured.write(".tenterhook.json", '{"commands": [{"on": "stop", "run": "make\\u001b[2K"}]}')
    shown = rows(configured.run("list", env={"TENTERHOOK_DISABLED": "user-rules:push"}))
    assert "user-rules:pnpm on deny on shell npm *" in shown
    assert "user-rules:push off ask on shell git push *" in shown
    assert any(row.startswith("user-commands:project-1 waits on stop: make [2K") for row in shown)
    (hook,) = configured.run("list", "user-commands", "--json").json["hooks"]
    assert [entry["name"] for entry in hook["entries"]] == ["lint", "user-2", "project-1"]
