"""Whatever is wrong with the machine, the agent goes on and the guards still guard."""

import fcntl
import json
import os
import random
import time
from contextlib import ExitStack

import pytest

from tenterhook.system import journal
from tests.support import flow, forge, workday

SKIPPED = ("will be skipped", "was skipped")


def complaints(text):
    return [line for line in text.split("\n") if any(words in line for words in SKIPPED)]


def state_files(program):
    found = [path for path in program.state.rglob("*") if path.is_file()]
    assert len(found) > 5
    return found


def stored(program, topic):
    line = journal.read(str(program.state / f"sessions/session-1/{topic}.jsonl"))
    return json.loads(line)["data"]


def test_a_healthy_machine_has_no_complaint_and_keeps_state_private(furnished):
    day = workday.live(furnished)
    workday.assert_all_hooks_work(day)
    assert "tenterhook" not in day.told_user
    assert {path.stat().st_mode & 0o077 for path in furnished.state.rglob("*")} == {0}


@pytest.mark.faults
@pytest.mark.not_portable
def test_a_full_disk(furnished, disk):
    disk.fill()
    day = workday.live(furnished)
    workday.assert_hooks_without_memory_work(day)
    assert ["No space left" in line for line in complaints(day.told_user)] == [True]
    assert not list(furnished.state.rglob("*.tmp"))
    disk.free()
    assert "one job" in workday.read(furnished).model


@pytest.mark.faults
@pytest.mark.not_portable
def test_a_disk_that_fills_up_loses_nothing_that_was_saved(program, disk):
    program.prompt("/ralph-loop the first task")
    script = program.write(program.home / "variables.sh", "#" * 4080 + "\n")
    disk.fill()
    assert "No space left" in program.prompt(f"/ralph-loop {'another task ' * 500}").user
    started = flow.start(program, "resume", env={"CLAUDE_ENV_FILE": script})
    assert "could not set the shell's variables" in started.user
    assert script.read_text() == "#" * 4080 + "\n"
    disk.free()
    assert flow.stop(program).blocked.endswith("Task: the first task")


HOMES = {
    "read-only": lambda program, disk: disk.make_read_only(),
    "not set": lambda program, disk: program.env.update(HOME=None),
    "a file": lambda program, disk: program.env.update(HOME=program.write(program.home / "file")),
}


@pytest.mark.faults
@pytest.mark.parametrize("spoil", HOMES.values(), ids=HOMES)
@pytest.mark.not_portable
def test_a_home_with_no_place_for_state(furnished, disk, spoil):
    spoil(furnished, disk)
    before = forge.snapshot(furnished.project)
    day = workday.live(furnished)
    workday.assert_hooks_without_memory_work(day)
    assert complaints(day.told_user) == [day.start.user]
    assert "TENTERHOOK_STATE_DIR" in day.start.user
    assert "ralph-loop was skipped" in furnished.prompt("/ralph-loop a task").user
    assert forge.snapshot(furnished.project) == before


@pytest.mark.not_portable
def test_a_home_that_has_yet_to_be_made(furnished):
    furnished.home.rmdir()
    workday.assert_all_hooks_work(workday.live(furnished))


def test_a_deleted_working_folder(furnished, monkeypatch):
    gone = furnished.project / "gone"
    gone.mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    run = furnished.run
    furnished.run = lambda *arguments, **options: run(*arguments, **options, cwd=".")
    workday.assert_all_hooks_work(workday.live(furnished, cwd=gone))
    assert furnished.before("Edit", workday.sorry_edit(furnished), cwd=None).denied


def of_another_type(path):
    fields = json.loads(journal.read(str(path)) or "{}")
    names = fields.get("data", {}) if isinstance(fields, dict) else {}
    path.write_text(json.dumps({"version": 1, "data": {name: [{}] for name in names}}) + "\n")


DAMAGE = {
    "noise": lambda path: path.write_bytes(random.Random(1).randbytes(2000) + b"\n"),
    "zeros": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "other types": lambda path: path.suffix == ".jsonl" and of_another_type(path),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_corrupt_state_is_started_afresh(furnished, damage, sample_state):
    for path in state_files(furnished):
        if path.name != "log.jsonl":
            damage(path)
    day = workday.live(furnished)
    workday.assert_all_hooks_work(day)
    assert workday.read(furnished).silent


@pytest.mark.faults
@pytest.mark.parametrize("first", range(3))
def test_state_files_that_are_no_files(furnished, sample_state, first):
    victim = furnished.write(furnished.home / "victim", "mine\n")
    for number, path in enumerate(sorted(furnished.state.rglob("*.jsonl")), first):
        path.unlink()
        (os.mkfifo, os.mkdir, lambda link: link.symlink_to(victim))[number % 3](path)
    day = workday.live(furnished)
    workday.assert_hooks_without_memory_work(day)
    assert len(complaints(day.told_user)) == 1
    assert victim.read_text() == "mine\n"


@pytest.mark.faults
def test_held_locks_leave_every_hook_its_time(furnished):
    furnished.prompt("/ralph-loop the first task")
    assert workday.read(furnished, "A.lean").silent
    with ExitStack() as held:
        for name in ("loop", "requests", "shown", "lean-watched", "lean-missing"):
            file = held.enter_context(
                open(furnished.state / f"sessions/session-1/{name}.jsonl", "a")
            )
            fcntl.lockf(file, fcntl.LOCK_EX)
        answer = furnished.prompt("/ralph-loop [search] another task")
        assert "stayed locked" in answer.user
        assert {it["fault"].split()[0] for it in furnished.faults()} == {"StateError"}
        assert furnished.before("Edit", workday.sorry_edit(furnished)).denied
        assert furnished.prompt("/ralph-loop its own task", session_id="other").model
    assert flow.stop(furnished).blocked.endswith("Task: the first task")


def test_locked_databases(furnished):
    tracking = forge.tracking(furnished.project, [forge.job("a.lean", "running")])
    knowledge = forge.table(furnished.project / forge.KNOWLEDGE, "findings", "title TEXT")
    before = forge.snapshot(furnished.project)
    with forge.locked(tracking), forge.locked(knowledge):
        day = workday.live(furnished)
    workday.assert_all_hooks_work(day)
    assert day.start.model.count("is locked by another program") == 2
    assert "could not check for false lemmas" in day.landed.model
    assert forge.snapshot(furnished.project) == before


def test_a_kill_at_random_points_of_a_state_write(program):
    """Each call rewrites a list of 200 KB, so that a kill often lands within the write."""
    chance, path = random.Random(1), program.state / "sessions/session-1/todos.jsonl"

    def begin(number):
        todos = [{"content": f"{number} {'x' * 190}", "status": "pending"}] * 1000
        fields = {"tool_name": "TodoWrite", "tool_input": {"todos": todos}}
        return flow.send_in_background(program, "PostToolUse", **fields)

    def version():
        status = path.stat()
        return status.st_ino, status.st_size, path.parent.stat().st_mtime_ns

    begin(0).communicate()
    reached, killed = 0, 0
    for number in range(1, 21):
        earlier, child = version(), begin(number)
        while version() == earlier and child.poll() is None:
            pass
        time.sleep(chance.choice([0, chance.uniform(0, 0.0005)]))
        child.kill()
        child.communicate()
        killed += child.returncode != 0
        todos = stored(program, "todos")
        assert len(todos["texts"]) == len(todos["statuses"]) == 1000
        (now,) = {int(text.split()[0]) for text in todos["texts"]}
        assert now in (reached, number)
        reached = now
    assert killed
    flow.write_todos(program, "pending")
    assert "1 of 1 todos" in flow.stop(program).blocked


@pytest.mark.faults
def test_a_write_that_is_cut_off_by_a_limit_on_file_size(program):
    program.prompt("/ralph-loop the first task")
    prompt = f"/ralph-loop {'x' * 5000}"
    assert "too large" in program.send_with_file_limit(2000, "UserPromptSubmit", prompt=prompt).user
    assert flow.stop(program).blocked.endswith("Task: the first task")
