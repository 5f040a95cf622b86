"""The sweep removes what we made, and nothing else that the state folder holds."""

import os
import shutil
import time

import pytest

from tenterhook.core import expiry
from tests.support import flow, formats

RECORD = '{"version":1,"data":{}}\n'
HEX = "0123456789abcdef"


def sweep(program):
    """Start a session with the home as the state folder, a month after all in it was written."""
    for path in program.home.rglob("*"):
        os.utime(path, (0, 0), follow_symlinks=False)
    flow.start(program, "startup", session_id="new", env={"TENTERHOOK_STATE_DIR": program.home})


def test_folders_of_the_first_release_are_removed(program):
    for group in ("sessions", "projects"):
        shutil.copytree(formats.STATE / group, program.home / group)
    side_files = ("checkpoint.md", "bin/mk", f"output-{HEX}.txt", f"patch.{HEX}.json")
    for name in (*side_files, "a.jsonl", "b.jsonl.12.tmp"):
        program.write(program.home / "sessions/session-1" / name)
    sweep(program)
    assert os.listdir(program.home / "projects") == []
    assert set(os.listdir(program.home / "sessions")) <= {"new"}


@pytest.mark.parametrize(
    "theirs",
    [
        {"projects/thesis/chapter.tex": "text"},
        {"projects/thesis/data.jsonl": RECORD},
        {f"projects/{HEX}/notes.txt": "text"},
        {"projects/plan.txt": "text"},
        {"sessions/monday/chat.jsonl": '{"role": "user"}\n'},
        {"sessions/monday/checkpoint.md": "text", "sessions/monday/bin/mk": "text"},
        {"sessions/monday/holds.jsonl": RECORD, "sessions/monday/mine/notes.txt": "text"},
        {"swept": "text"},
    ],
    ids=lambda theirs: [*theirs][-1],
)
def test_the_users_files_stay(program, theirs):
    for name, content in theirs.items():
        program.write(program.home / name, content)
    sweep(program)
    assert {name: (program.home / name).read_text() for name in theirs} == theirs


def test_empty_folders_and_links_stay(program):
    kept = program.write(program.home / "elsewhere/holds.jsonl", RECORD)
    (program.home / "sessions/empty").mkdir(parents=True)
    (program.home / "sessions/linked").symlink_to(kept.parent)
    sweep(program)
    assert kept.exists()
    assert (program.home / "sessions/empty").is_dir()


def test_a_folder_that_cannot_be_listed_is_passed_over(tmp_path, monkeypatch):
    theirs = tmp_path / "sessions/private"
    (theirs / "bin").mkdir(parents=True)
    listdir = os.listdir

    def refuse(path):
        if path == str(theirs):
            raise PermissionError
        return listdir(path)

    monkeypatch.setattr("os.listdir", refuse)
    expiry.sweep_daily(str(tmp_path), time.time() + 31 * 86_400)
    assert (theirs / "bin").is_dir()
