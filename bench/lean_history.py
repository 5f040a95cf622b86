"""Replay the history of Lean repositories through the guard, and report how often it speaks.

Each commit is one session, in which an agent makes its changes file by file. Nothing in a
repository is run or changed. Exits with 1 if the guard could not check a change.
"""

from __future__ import annotations

import argparse
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bench import report
from build.common import DIST
from tenterhook.system.git import split_batch

if TYPE_CHECKING:
    from collections.abc import Iterator

_RULE = re.compile(r"\(rule ([\w-]+)\)")
_FAULT = re.compile(r"tenterhook: .*(?:could not|did not|failed)")


@dataclass
class Change:
    """What one commit did to one file, and what the guard said."""

    repository: str
    commit: str
    path: str
    kind: str  # One of added, edited, removed; or turn, for the summary of the whole commit.
    refusal: str = ""
    message: str = ""


class History:
    """The commits of a clone, and their Lean files."""

    def __init__(self, clone: Path) -> None:
        self._clone = clone
        self._texts: dict[str, str] = {}

    def _git(self, *arguments: str, stdin: str = "") -> bytes:
        command = ["git", "-C", str(self._clone), *arguments]
        return subprocess.run(command, input=stdin.encode(), capture_output=True, check=True).stdout

    def commits(self) -> list[str]:
        """Return those that change a Lean file and have one parent, the oldest first."""
        options = ("--reverse", "--min-parents=1", "--max-parents=1")
        return self._git("rev-list", *options, "HEAD", "--", "*.lean").decode().split()

    def files(self, commit: str) -> dict[str, str]:
        """Return the text of each Lean file in a commit."""
        rows = (
            row.partition("\t") for row in self._git("ls-tree", "-rz", commit).decode().split("\0")
        )
        blobs = {
            name: about.split()[2]
            for about, _, name in rows
            if about.startswith("100") and name.endswith(".lean") and ".." not in name.split("/")
        }
        if unread := "".join(f"{blob}\n" for blob in set(blobs.values()) - self._texts.keys()):
            for blob, content in split_batch(
                self._git("cat-file", "--batch", stdin=unread)
            ).items():
                self._texts[blob] = content.decode(errors="replace").replace("\r\n", "\n")
        return {name: self._texts[blob] for name, blob in blobs.items()}


class Session:
    """A scratch project, and the events that Claude Code would send about it."""

    def __init__(self, scratch: Path, program: Path) -> None:
        self._root, self._home, self._program = scratch / "project", scratch / "home", program
        self._files: dict[str, str] = {}

    def start(self, files: dict[str, str]) -> None:
        """Begin afresh, with these files."""
        shutil.rmtree(self._home, ignore_errors=True)
        self._root.mkdir(exist_ok=True)
        for name in self._files.keys() | files.keys():
            self._put(name, files.get(name))
        self.send("UserPromptSubmit", prompt="Go on with the proof.")

    def _put(self, name: str, content: str | None) -> None:
        if content is None:
            (self._root / name).unlink()
            del self._files[name]
        elif content != self._files.get(name):
            (self._root / name).parent.mkdir(parents=True, exist_ok=True)
            (self._root / name).write_text(content)
            self._files[name] = content

    def send(self, event: str, **fields: Any) -> str:  # noqa: ANN401
        """Return all that the guard says to an event."""
        payload = {"hook_event_name": event, "session_id": "replay", "cwd": str(self._root)}
        env = {"HOME": str(self._home), "CLAUDE_PROJECT_DIR": str(self._root)}
        command = [str(self._program), "hook", "--only", "lean-validator"]
        stdin = json.dumps(payload | fields).encode()
        done = subprocess.run(command, input=stdin, env=env, capture_output=True, check=True)
        answer = json.loads(done.stdout or "{}")
        answer |= answer.get("hookSpecificOutput", {})
        keys = ("permissionDecisionReason", "reason", "additionalContext", "systemMessage")
        return "\n".join(answer[key] for key in keys if key in answer)

    def change(self, name: str, content: str | None) -> tuple[str, str]:
        """Change or remove a file, even if that is refused. Return the refusal and the warning."""
        path, earlier = str(self._root / name), self._files.get(name)
        call: dict[str, Any]
        if content is None:
            call = {"tool_name": "Bash", "tool_input": {"command": f"rm {shlex.quote(name)}"}}
        elif earlier:
            edit = {"file_path": path, "old_string": earlier, "new_string": content}
            call = {"tool_name": "Edit", "tool_input": edit}
        else:
            call = {"tool_name": "Write", "tool_input": {"file_path": path, "content": content}}
        refusal = self.send("PreToolUse", **call)
        self._put(name, content)
        warning = self.send("PostToolUse", **call, tool_response={"originalFile": earlier})
        return refusal, "" if refusal else warning


def replay(clone: Path, program: Path, prefixes: str) -> Iterator[Change]:
    """Yield each change of each commit whose id starts with one of some characters."""
    history = History(clone)
    with tempfile.TemporaryDirectory() as scratch:
        session = Session(Path(scratch).resolve(), program)
        for commit in history.commits():
            if commit[0] not in prefixes:
                continue
            before, after = history.files(f"{commit}^"), history.files(commit)
            session.start(before)
            growth = {
                name: len(after.get(name, "")) - len(before.get(name, ""))
                for name in sorted(before.keys() | after.keys())
                if before.get(name) != after.get(name)
            }
            # Whoever moves a theorem with care adds it first, and then deletes it.
            for name in sorted(
                growth, key=lambda name: (name in before, name not in after, -growth[name])
            ):
                kind = "added" if name not in before else "edited" if name in after else "removed"
                yield Change(str(clone), commit, name, kind, *session.change(name, after.get(name)))
            yield Change(str(clone), commit, "", "turn", message=session.send("Stop"))


def _row(name: str, changes: list[Change]) -> list[str]:
    warned = sum(bool(change.message) for change in changes)
    refused = sum(bool(change.refusal) for change in changes)
    return [
        name,
        f"{len(changes):,}",
        str(refused),
        str(warned),
        f"{warned / (len(changes) or 1):.1%}",
    ]


def main() -> int:
    """Replay, print the figures, and write out all that the guard said."""
    parser = argparse.ArgumentParser(prog="python -m bench.lean_history", description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE")
    parser.add_argument("--program", type=Path, default=DIST / "tenterhook")
    parser.add_argument(
        "--commits",
        default="0123456789abcdef",
        metavar="DIGITS",
        help="only those whose id starts with one of these",
    )
    parser.add_argument("--output", type=Path, default=DIST / "lean-history.jsonl")
    arguments = parser.parse_args()
    program = arguments.program.resolve()
    try:
        with ThreadPoolExecutor() as pool:
            replayed = list(
                pool.map(
                    lambda clone: list(replay(clone, program, arguments.commits)), arguments.clones
                )
            )
    except subprocess.CalledProcessError as error:
        sys.exit(f"{shlex.join(error.cmd)} failed: {error.stderr.decode(errors='replace')}")
    rows = [
        _row(f"{clone}, files {kind}", [change for change in changes if change.kind == kind])
        for clone, changes in zip(arguments.clones, replayed, strict=True)
        for kind in ("edited", "added", "removed")
    ]
    print(report.table(["Repository", "Changes", "Refused", "Warned", "Share"], rows))
    said = [
        change for changes in replayed for change in changes if change.refusal or change.message
    ]
    rules = Counter(
        rule for change in said for rule in set(_RULE.findall(change.refusal + change.message))
    )
    print(
        report.table(
            ["Rule", "Changes"], [[rule, str(count)] for rule, count in rules.most_common()]
        )
    )
    arguments.output.write_text("".join(f"{json.dumps(asdict(change))}\n" for change in said))
    faults = [change for change in said if _FAULT.search(change.refusal + change.message)]
    print(
        f"{len(faults)} changes could not be checked. All that was said is in {arguments.output}."
    )
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
