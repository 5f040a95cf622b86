"""`make fuzz`: fuzz each parser, then check that patterns and parsers take linear time.

A failing input is kept in dist/fuzz/findings. Fix its cause and add it to test_findings.py.
"""

import argparse
import importlib.util
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.fuzz.catalogue import OUTPUT, scratch_environment, targets

FINDINGS = OUTPUT / "findings"
IN_MEMORY = Path("/dev/shm")  # Some targets write a file for each input.


def run(job, name, seconds):
    """Run one job, print how it went, and tell whether it passed."""
    pattern = f"{name}.growth.txt" if job == "growth" else f"{name}.*"
    for stale in FINDINGS.glob(pattern):
        stale.unlink()
    with tempfile.TemporaryDirectory(dir=IN_MEMORY if IN_MEMORY.is_dir() else None) as home:
        done = subprocess.run(
            [sys.executable, "-m", "tests.fuzz.worker", job, name, str(seconds)],
            env=scratch_environment(home),
            cwd=home,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        )
    count = re.search(r"number_of_executed_units: *(\d+)", done.stdout)
    reports = sorted(it for it in FINDINGS.glob(pattern) if it.suffix == ".txt")
    passed = bool(count) and not done.returncode and not reports
    inputs = int(count[1]) if count else 0
    print(f"{job:7}{name:22}{inputs:>10,} inputs  {'ok' if passed else 'FAILED'}", flush=True)
    for report in reports:
        print(f"--- {report}\n{report.read_text()[-1500:]}", flush=True)
    if done.returncode or not count:
        print(done.stdout[-1500:], flush=True)
    return passed


def main():
    known = [*targets(), "patterns"]
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(known)}")
    parser.add_argument("--seconds", type=int, default=30, help="of fuzzing for each parser")
    parser.add_argument("--job", choices=("fuzz", "growth"), help="do only this half")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(known):
        parser.error(f"no target is named {min(unknown)}; choose from {', '.join(known)}")
    if arguments.seconds < 1:
        parser.error("--seconds must be 1 or more")
    if arguments.job != "growth" and not importlib.util.find_spec("atheris"):
        parser.error("fuzzing needs atheris, which `make fuzz` installs on Linux for x86-64")
    FINDINGS.mkdir(parents=True, exist_ok=True)
    names = arguments.names or known
    jobs = [("fuzz", name, arguments.seconds) for name in names if name != "patterns"]
    jobs += [("growth", name, max(arguments.seconds // 3, 1)) for name in names]
    results = [run(*job) for job in jobs if arguments.job in (None, job[0])]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
