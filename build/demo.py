"""Show some hooks answering on a sample project, as Claude Code would call them."""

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
CONFIG = """\
{
  "commands": [{"on": "stop", "files": ["src/**"], "run": "make test"}],
  "rules": [{"on": "shell", "command": "npm *", "action": "deny", "message": "Use pnpm."}],
  "hooks": {"command-guard": {"level": "careful"}}
}
"""
_MAKEFILE = "test:\n\t@echo 'FAILED test_prices.py::test_rounding'; false\n"


def show(title: str, project: Project, payload: dict[str, Any]) -> None:
    """Send one event to the binary and print its answer."""
    started = time.perf_counter()
    printed = subprocess.check_output([BINARY], input=json.dumps(payload).encode(), env=project.env)
    elapsed = (time.perf_counter() - started) * 1000
    answer = json.loads(printed)
    answer |= answer.get("hookSpecificOutput", {})
    told = answer.get("permissionDecisionReason") or answer.get("reason")
    told = (told or answer["additionalContext"]).replace(str(project.home), "/home/you")
    print(f"{title} ({elapsed:.1f} ms)")
    for line in told.splitlines():
        print(textwrap.fill(line, 100, initial_indent="  │ ", subsequent_indent="  │ ") or "  │")
    print()


def show_own_config(project: Project) -> None:
    """Show the guard, a rule and a command."""
    print(f"With this config:\n\n{textwrap.indent(CONFIG, '  ')}")
    project.write(project.home / ".config/tenterhook/config.json", CONFIG)
    project.write("Makefile", _MAKEFILE)
    prompt = project.event("UserPromptSubmit", prompt="Round the prices up.")
    subprocess.check_output([BINARY], input=json.dumps(prompt).encode(), env=project.env)
    for title, command in (
        ("The agent mistypes a cleanup, which is refused", "rm -rf build ~/"),
        ("It looks at a secret, and you are asked", "cat .env"),
        ("It breaks a rule", "cd web && npm install"),
    ):
        call = project.call("Bash", {"command": command}, {})
        show(f"{title}: {command}", project, call["PreToolUse"])
    project.write("src/shop/prices.py", "")
    written = project.call("Bash", {"command": ": > src/shop/prices.py"}, {})["PostToolUse"]
    subprocess.check_output([BINARY], input=json.dumps(written).encode(), env=project.env)
    show("It stops with a failing test", project, project.event("Stop"))


def main() -> None:
    """Run the demonstration in a scratch folder, with a scratch home."""
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(scratch).resolve(), BINARY)
        show_own_config(project)
        project.write("Swap.lean", "theorem swap (a b : Nat) : a + b = b + a := by\n  omega\n")
        show("A session starts", project, project.event("SessionStart", source="startup"))
        show("The agent reads a long guide", project, project.read("docs/guide.md")["PreToolUse"])
        edit = project.edit("Swap.lean", "omega", "sorry")
        show("It tries to replace a proof with sorry", project, edit["PreToolUse"])
        edit = project.edit("Swap.lean", "omega", "exact cover_le_2 a b")
        show("It uses a lemma that is known to be false", project, edit["PostToolUse"])


if __name__ == "__main__":
    main()
