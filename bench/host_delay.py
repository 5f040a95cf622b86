"""The delay per tool call that the real Claude Code sees, with and without the plugin."""

from __future__ import annotations

import statistics
from itertools import pairwise
from typing import TYPE_CHECKING

from tests.support import claude_host

if TYPE_CHECKING:
    from pathlib import Path

    from bench.project import Project

CALLS, SESSIONS = 30, 4


def measure(project: Project, binary: Path) -> dict[str, float]:
    """Return the median time between the requests of a scripted model that answers at once."""
    paths = [project.write(f"src/shop/part_{n}.py", f"VALUE = {n}\n") for n in range(CALLS)]
    turns = [claude_host.tool("Read", file_path=path) for path in paths]
    gaps: dict[str, list[float]] = {"without tenterhook": [], "with tenterhook": []}
    for session in range(SESSIONS):
        for (name, found), plugin in zip(
            gaps.items(), (None, binary.with_name("plugin")), strict=True
        ):
            home = project.home / f"{name} {session}"
            result = claude_host.run(
                project.root, "go", turns, plugin_dir=plugin, home=home, allowed_tools=["Read"]
            )
            times = [request["time"] for request in result.requests if request["lane"] == "main"]
            if len(times) <= CALLS or bool(plugin) != (home / ".local/state/tenterhook").exists():
                raise SystemExit(
                    f"bench: the session {name} did not run as scripted: {result.stderr}"
                )
            found += [(later - earlier) * 1000 for earlier, later in pairwise(times[2:])]
    return {
        f"One Read in Claude Code, {name} (ms)": statistics.median(it) for name, it in gaps.items()
    }
