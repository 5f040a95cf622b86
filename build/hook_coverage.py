"""Check that the tests take at least 90% of the branches and lines of each hook's module."""

from __future__ import annotations

import json
import marshal
import os
import shutil
import subprocess
import sys
import sysconfig
from collections import defaultdict
from pathlib import Path

import coverage.tracer

from build.common import DIST, PACKAGE, ROOT
from tenterhook.hooks.table import REGISTRY

LEAST_PERCENT = 90
FOLDER = DIST / "coverage"
# The tests hand variables that start with COVERAGE_ on to the processes that they start.
_SWITCH = "COVERAGE_OF_HOOKS"
_LINE_BITS = 28


def run_tests(records: Path) -> None:
    """Run the hooks' tests against the package, with the recorder in every Python process."""
    recorder = str(ROOT / "build" / "coverage_recorder.py")
    arguments = (coverage.tracer.__file__, f"{PACKAGE}/hooks/", str(records))
    start = f"exec(open({recorder!r}).read(), names := {{}}); names['start']{arguments!r}"
    start_up = Path(sysconfig.get_path("purelib"), "hook_coverage.pth")
    # A virtual environment reads this file twice.
    wanted = f"{_SWITCH!r} in os.environ and not sys.gettrace()"
    start_up.write_text(f"import os, sys; {wanted} and exec({start!r}, {{}})\n")
    tests = [sys.executable, "-m", "pytest", "-q", "--traced=only"]
    tests += ["--numprocesses=auto", "--dist=worksteal"]
    try:
        subprocess.run(tests, cwd=ROOT, env={**os.environ, _SWITCH: "1"}, check=True)
    finally:
        start_up.unlink()


def _unpack(step: int) -> tuple[int, int]:
    """Return the two lines that the tracer packs into a number, with their signs above them."""
    signs, lines = divmod(step, 1 << 2 * _LINE_BITS)
    end, start = divmod(lines, 1 << _LINE_BITS)
    return -start if signs & 1 else start, -end if signs & 2 else end


def measure() -> dict[str, dict[str, int]]:
    """Run the tests, and return each module's counts."""
    shutil.rmtree(FOLDER, ignore_errors=True)
    records, report = FOLDER / "records", FOLDER / "report.json"
    records.mkdir(parents=True)
    run_tests(records)
    steps: dict[str, set[int]] = defaultdict(set)
    for record in records.glob("*.steps"):
        for path, taken in marshal.loads(record.read_bytes()).items():
            steps[path] |= taken
    shutil.rmtree(records, ignore_errors=True)
    measured = coverage.Coverage(data_file=FOLDER / "data", branch=True, config_file=False)
    measured.get_data().add_arcs({path: set(map(_unpack, steps[path])) for path in steps})
    measured.json_report(outfile=str(report))
    return {path: file["summary"] for path, file in json.loads(report.read_text())["files"].items()}


def main() -> int:
    """Print each hook's coverage, and return 1 if any is too low."""
    summaries, lowest = measure(), 100.0
    for hook in REGISTRY:
        counts = summaries[os.path.relpath(hook.load().__file__ or "", ROOT)]
        lines = 100 * counts["covered_lines"] / counts["num_statements"]
        branches = 100 - 100 * counts["missing_branches"] / max(counts["num_branches"], 1)
        lowest = min(lowest, lines, branches)
        verdict = "  too low" * (min(lines, branches) < LEAST_PERCENT)
        print(f"{hook.name:<42} branches {branches:3.0f}%  lines {lines:3.0f}%{verdict}")
    return int(lowest < LEAST_PERCENT)


if __name__ == "__main__":
    sys.exit(main())
