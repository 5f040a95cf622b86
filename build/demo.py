"""Show three hooks answering on a sample project, as Claude Code would call them."""

from __future__ import annotations

import json
import subprocess
import tempfile
import textwrap
import time
from pathlib import Path
from typing import Any

from bench.project import Project
from build.common import DIST

BINARY = DIST / "tenterhook"


def show(title: str, project: Project, payload: dict[str, Any]) -> None:
    """Send one event to the binary and print what the model is told."""
    started = time.perf_counter()
    printed = subprocess.check_output([BINARY], input=json.dumps(payload).encode(), env=project.env)
    elapsed = (time.perf_counter() - started) * 1000
    answer = json.loads(printed)["hookSpecificOutput"]
    told = answer.get("permissionDecisionReason") or answer["additionalContext"]
    print(f"{title} ({elapsed:.1f} ms)")
    for line in told.splitlines():
        print(textwrap.fill(line, 100, initial_indent="  │ ", subsequent_indent="  │ ") or "  │")
    print()


def main() -> None:
    """Run the demonstration in a scratch folder, with a scratch home."""
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(scratch).resolve(), BINARY)
        project.write("Swap.lean", "theorem swap (a b : Nat) : a + b = b + a := by\n  omega\n")
        show("A session starts", project, project.event("SessionStart", source="startup"))
        show("The agent reads a long guide", project, project.read("docs/guide.md")["PreToolUse"])
        edit = project.edit("Swap.lean", "omega", "sorry")
        show("It tries to replace a proof with sorry", project, edit["PreToolUse"])
        edit = project.edit("Swap.lean", "omega", "exact cover_le_2 a b")
        show("It uses a lemma that is known to be false", project, edit["PostToolUse"])


if __name__ == "__main__":
    main()
