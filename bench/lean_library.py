"""Turns in a Lean project of Mathlib's size: 7,000 files and 100 MB, in git."""

from __future__ import annotations

import json
import shutil
import subprocess
from typing import TYPE_CHECKING

from bench.project import lean_source
from bench.timing import Job

if TYPE_CHECKING:
    from pathlib import Path

    from bench.project import Project

_FILES, _PER_FOLDER = 7000, 7
_TARGET = "theorem goal (n : ℕ) : n * n ≠ 2 := by\n  sorry\n"


def _module(number: int) -> str:
    return f"Lib.D{number // _PER_FOLDER}.F{number}"


def jobs(project: Project, binary: Path) -> list[Job]:
    """Write the library, and return the events whose cost follows its size."""
    for number in range(_FILES):
        imports = "".join(f"import {_module(number - step)}\n" for step in (1, 9) if number > step)
        proofs = lean_source(85).replace("swap_", f"swap_{number}_")
        project.write(f"{_module(number).replace('.', '/')}.lean", imports + proofs)
    target = f"import {_module(_FILES - 1)}\n{_TARGET}"
    project.write("Goal.lean", target)
    project.write("Other.lean", _TARGET)
    for arguments in (["init", "-q"], ["add", "."]):
        subprocess.run(["git", *arguments], cwd=project.root, env=project.env, check=True)

    def event(name: str, session: str) -> dict[str, object]:
        return project.event(name, session_id=session, prompt="Go on.", last_assistant_message="Ok")

    def forget(session: str) -> None:
        state = project.home / ".local/state/tenterhook/sessions" / session
        shutil.rmtree(state, ignore_errors=True)

    def send(name: str, session: str) -> None:
        stdin = json.dumps(event(name, session)).encode()
        subprocess.run([binary], input=stdin, env=project.env, capture_output=True, check=True)

    def change_a_file() -> None:
        project.write("Other.lean", _TARGET)
        send("UserPromptSubmit", "changed")
        project.write("Other.lean", "")

    closed = project.edit("Goal.lean", "sorry", "exact swap_6999_1 n")["PostToolUse"]
    project.write("Goal.lean", target.replace("sorry", "exact swap_6999_1 n"))
    argv, first, later = (
        [str(binary)],
        event("UserPromptSubmit", "first"),
        event("UserPromptSubmit", "same"),
    )
    return [
        Job("7,000 Lean files: the first prompt", argv, first, prepare=lambda: forget("first")),
        Job("7,000 Lean files: a later prompt", argv, later, prepare=lambda: send("Stop", "same")),
        Job("7,000 Lean files: Stop, none changed", argv, event("Stop", "same")),
        Job(
            "7,000 Lean files: Stop, one changed",
            argv,
            event("Stop", "changed"),
            '"tenterhook: 1 Lean file changed',
            prepare=change_a_file,
        ),
        Job("7,000 Lean files: after closing a target", argv, closed),
    ]
