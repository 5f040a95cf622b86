"""Replay Claude Code transcripts, and report how often each hook spoke and at what cost.

Nothing in a transcript is run. Exits with 1 on a hook's fault, or above the limit on tokens.
With --guard it exits with 1 on a fault or a refusal.
"""

from __future__ import annotations

import argparse
import itertools
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from bench import report
from bench.sessions import guard, sources
from bench.sessions.playback import blocks
from bench.sessions.replay import Intervention, Replayed, replay
from bench.sessions.workspace import Row, Workspace
from build.common import DIST

MAX_TOKENS_PER_SESSION = 350
# It speaks on every large read, as its specification demands, so it is counted apart.
REMINDER = "mdsel-reminder"

_FEWEST_CALLS = 10


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m bench.sessions", description=__doc__)
    parser.add_argument(
        "sources",
        nargs="+",
        type=Path,
        metavar="SOURCE",
        help=f"a transcript, a folder of them, or a repository with the branch {sources.BRANCH}",
    )
    parser.add_argument("--skip", type=_count, default=0, help="leave out the first sessions")
    parser.add_argument("--count", type=_count, default=60, help="replay this many (default: 60)")
    parser.add_argument("--program", type=Path, default=DIST / "tenterhook")
    parser.add_argument(
        "--guard",
        choices=("default", "careful"),
        help="only put the tool calls to command-guard, at this level and in this process",
    )
    parser.add_argument(
        "--output",
        type=Path,
        default=DIST / "sessions.jsonl",
        help="where to write each intervention (default: dist/sessions.jsonl)",
    )
    return parser


def _count(written: str) -> int:
    if not written.isdecimal():
        raise argparse.ArgumentTypeError(f"not a whole number: {written}")
    return int(written)


def _sessions(places: list[Path]) -> Iterator[tuple[sources.Transcript, list[Row], Workspace]]:
    """Yield the sessions that did some work. Each one's workspace lasts until the next."""
    for transcript in itertools.chain.from_iterable(map(sources.find, places)):
        with tempfile.TemporaryDirectory() as scratch:
            workspace = Workspace(Path(scratch).resolve())
            rows = workspace.rows(transcript)
            if sum(len(blocks(row, "tool_use")) for row in rows) >= _FEWEST_CALLS:
                yield transcript, rows, workspace


def _row(name: str, said: list[Intervention], sessions: int) -> list[str]:
    tokens = sum(intervention.tokens for intervention in said)
    spoke_in = len({intervention.session for intervention in said})
    return [name, f"{len(said):,}", str(spoke_in), f"{tokens:,.0f}", f"{tokens / sessions:,.0f}"]


def _report(replayed: list[Replayed], output: Path) -> list[str]:
    """Print a table and write each intervention. Returns the problems."""
    said = [intervention for session in replayed for intervention in session.interventions]
    said.sort(key=lambda intervention: intervention.hook)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("".join(json.dumps(asdict(intervention)) + "\n" for intervention in said))
    counted = [intervention for intervention in said if intervention.hook != REMINDER]
    by_hook = itertools.groupby(said, key=lambda intervention: intervention.hook)
    rows = [_row(hook, list(own), len(replayed)) for hook, own in by_hook]
    rows.append(_row(f"All but {REMINDER}", counted, len(replayed)))
    print(report.table(["Hook", "Spoke", "In sessions", "Tokens", "Per session"], rows))
    events = sum(session.events for session in replayed)
    print(f"\nSessions: {len(replayed)}. Events: {events:,}. Each intervention is in {output}.")
    problems = [fault for session in replayed for fault in session.faults]
    # Shortening one result does not excuse talking elsewhere.
    added = sum(max(intervention.tokens, 0) for intervention in counted) / len(replayed)
    if added > MAX_TOKENS_PER_SESSION:
        problems.append(f"missed: {added:.0f} tokens a session > {MAX_TOKENS_PER_SESSION}")
    return problems


def main() -> int:
    """Print a Markdown table, and return the exit code."""
    parser = _parser()
    arguments = parser.parse_args()
    program = Path(sys.executable) if arguments.guard else arguments.program.absolute()
    for path in (*arguments.sources, program):
        if not path.exists():
            parser.error(f"there is no {path}")
    if program.is_dir() or not os.access(program, os.X_OK):
        parser.error(f"{program} is not a program")
    if arguments.output.is_dir():
        parser.error(f"{arguments.output} is a folder")
    replayed, checked = [], []
    end = arguments.skip + arguments.count
    for transcript, rows, workspace in itertools.islice(
        _sessions(arguments.sources), arguments.skip, end
    ):
        workspace.create(transcript.repository, rows[0].get("timestamp", "now"))
        try:
            if arguments.guard:
                checked.append(guard.check(transcript.name, rows, workspace, arguments.guard))
            else:
                replayed.append(replay(transcript.name, rows, workspace, program))
        except (AttributeError, LookupError, TypeError) as error:
            print(f"skipped {transcript.name}: a row has an odd shape: {error!r}", file=sys.stderr)
    if not (replayed or checked):
        parser.error(
            f"found no Claude Code session from Linux or macOS with {_FEWEST_CALLS} tool calls"
        )
    output = arguments.output
    problems = guard.print_report(checked, output) if checked else _report(replayed, output)
    for problem in problems:
        print(problem, file=sys.stderr)
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
