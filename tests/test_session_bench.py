"""`make bench-sessions`, on a transcript that is made here."""

import json
import subprocess
import sys

import pytest

from bench.sessions.sources import Transcript
from bench.sessions.workspace import Workspace
from tests.support import git
from tests.support.program import ROOT

FOLDER = "/home/someone/shop"


def row(kind, content, **fields):
    message = {"content": content, "model": "claude-opus-5-6"}
    common = {"type": kind, "cwd": FOLDER, "timestamp": "2100-01-01T00:00:00Z"}
    return json.dumps({**common, "message": message, **fields}) + "\n"


def call(name, **arguments):
    use = {"type": "tool_use", "id": "1", "name": name, "input": arguments}
    result = {"type": "tool_result", "tool_use_id": "1", "content": "ok"}
    return row("assistant", [use]) + row("user", [result], toolUseResult={"stdout": "ok"})


def transcript(outside, item="Paint it"):
    return "".join(
        [
            row("user", "Paint the shop."),
            "not JSON\n",
            *[call("Bash", command=f"touch '{outside}'")] * 8,
            call("Write", file_path=str(outside), content="x"),
            call("Read", file_path=f"{FOLDER}/notes.md"),
            call("TodoWrite", todos=[{"content": item, "status": "pending"}] * 10),
            row("assistant", [{"type": "text", "text": "Resting."}]),
            row("user", "Go on."),
        ]
    )


def bench(program, source, *flags):
    output = program.home / "said.jsonl"
    flags = [*flags, "--program", program.executable, "--output", output]
    command = [sys.executable, "-m", "bench.sessions", source, *flags]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    lines = output.read_text().splitlines() if output.exists() else []
    return done, {said.get("hook") or said["rule"]: said for said in map(json.loads, lines)}


def test_reports_each_intervention_and_runs_nothing(program):
    outside = program.home / "outside"
    done, said = bench(program, program.write("one.jsonl", transcript(outside)))
    nudge = said["todo-continuation-enforcer"]
    assert (nudge["cause"], nudge["next_prompt"]) == ("Resting.", "Go on.")
    assert nudge["tokens"] == len(nudge["answer"]) / 4 > 0
    assert done.returncode == 0 and "| todo-continuation-enforcer |     1 |" in done.stdout
    assert not outside.exists()


def test_only_the_start_of_a_path_is_moved(tmp_path):
    text = row("user", "/app/src/app/a.py\n/app /apple", cwd="/app")
    (moved,) = Workspace(tmp_path).rows(Transcript("a", text))
    project = tmp_path / "project"
    assert moved["message"]["content"] == f"{project}/src/app/a.py\n{project} /apple"


def test_an_odd_row_is_passed_over_or_its_session_is_named(program):
    program.write("good.jsonl", transcript("/x") + '{"type": "user"}\n')
    program.write("odd.jsonl", transcript("/x") + row("user", ["not a block"]))
    done, _ = bench(program, program.project)
    assert "Sessions: 1." in done.stdout and done.stderr.startswith("skipped odd: ")


def test_fails_above_the_limit(program):
    done, _ = bench(program, program.write("one.jsonl", transcript("/x", "Paint it. " * 20)))
    assert done.returncode == 1 and "tokens a session > 350" in done.stderr


def test_the_guard_alone(program):
    outside = program.home / "outside"
    source = transcript(outside) + call("Bash", command="git push --force")
    done, said = bench(program, program.write("one.jsonl", source), "--guard", "careful")
    assert (done.returncode, list(said)) == (0, ["force-push"])
    source += call("Bash", command=f"rm -rf {FOLDER}")
    done, said = bench(program, program.write("one.jsonl", source), "--guard", "default")
    assert (done.returncode, list(said)) == (1, ["wipe-project"])
    assert not outside.exists()


def test_takes_the_sessions_and_the_files_from_a_repository(program):
    git.run(program, "init", "-q", "-b", "entire/checkpoints/v1")
    for copy in ("a", "b"):
        program.write(f"{copy}/full.jsonl", transcript("/x"))
        program.write(f"{copy}/metadata.json", '{"session_id": "one"}')
    program.write("notes.md", "word " * 5000)
    git.run(program, "add", ".")
    git.run(program, "commit", "-qm", "sessions")
    done, said = bench(program, program.project)
    assert "Sessions: 1." in done.stdout and "mdsel-reminder" in said


@pytest.mark.parametrize(("name", "complaint"), [("none", "there is no"), (".", "found no")])
def test_says_what_is_wrong_with_a_source(program, name, complaint):
    done, _ = bench(program, program.project / name)
    assert done.returncode == 2 and complaint in done.stderr
