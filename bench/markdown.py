"""The Markdown tools: time by size of file, the server's memory, and the characters saved."""

from __future__ import annotations

import json
import statistics
import subprocess
import time
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable
    from pathlib import Path

SMALL, LARGE = 50_000, 5_000_000
MEMORY_CALLS = 10_000
SERVER_TARGET_MS = 50
SERVER_INDEX = "Running server, index of 50 KB (ms)"
SERVER_SELECT = "Running server, select from 50 KB (ms)"

_PARAGRAPH = (
    "The service reads its settings **once**, at start-up, and checks each `key` against the\n"
    "schema. A value that is out of range is reported with its [line](#errors), and the default\n"
    "is used instead, so that one slip never keeps the rest of the system from running.\n\n"
)
_CHAPTER = (
    f"## Chapter {{number}}\n\n{_PARAGRAPH * 2}"
    f"### Running `step-{{number}}`\n\n{_PARAGRAPH}"
    "```sh\n# Start it in the background.\nservice start --port 8080 &\nservice status\n```\n\n"
    "- Check the port.\n- Check the log:\n  - for warnings\n  - for errors\n- Stop it again.\n\n"
    f"### Options\n\n{_PARAGRAPH}"
    "| Name | Default | Meaning |\n|---|---|---|\n"
    "| `port` | 8080 | Where it listens |\n| `workers` | 4 | How many requests run at once |\n\n"
    "> A change takes effect at the next start.\n\n"
)


class Client:
    """Talks to one running `tenterhook mcp`."""

    def __init__(self, server: subprocess.Popen[bytes]) -> None:
        assert server.stdin and server.stdout
        self._pid, self._requests, self._replies = server.pid, server.stdin, server.stdout

    def call(self, file: Path, selector: str = "") -> str:
        """Return a file's index, or what a selector finds in it."""
        arguments = {"files": [str(file)], **({"selector": selector} if selector else {})}
        params = {"name": "mdsel_select" if selector else "mdsel_index", "arguments": arguments}
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        self._requests.write(json.dumps(request).encode() + b"\n")
        self._requests.flush()
        result = json.loads(self._replies.readline())["result"]
        text: str = result["content"][0]["text"]
        if result["isError"]:
            raise RuntimeError(text)
        return text

    def megabytes(self) -> float:
        """Return the server's resident memory."""
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self._pid)])) * 1024 / 1e6


def write_manual(path: Path, size: int) -> Path:
    """Write a manual of about `size` bytes that has every kind of block."""
    chapters = (_CHAPTER.format(number=number) for number in range(size // len(_CHAPTER)))
    path.write_text("# Manual\n\n" + "".join(chapters))
    return path


def measure(binary: Path, scratch: Path) -> dict[str, float]:
    """Return each figure under its label. Times are medians."""
    small = write_manual(scratch / "small.md", SMALL)
    large = write_manual(scratch / "large.md", LARGE)
    # As Claude Code starts it, so that each call also checks that host's permission rules.
    env = {"HOME": str(scratch), "CLAUDE_PROJECT_DIR": str(scratch)}
    figures = _commands(binary, env, small, large)
    pipe = subprocess.PIPE
    with subprocess.Popen([binary, "mcp"], stdin=pipe, stdout=pipe, env=env) as server:
        client = Client(server)
        figures[SERVER_INDEX] = _median_ms(lambda: client.call(small), 50)
        figures[SERVER_SELECT] = _median_ms(lambda: client.call(small, "h2.7"), 50)
        figures |= _characters(client, small)
        figures |= _memory(client, write_manual(scratch / "tiny.md", 2_000))
        for label, selector in (("index of", ""), ("select from", "h2.7")):
            call = partial(client.call, large, selector)
            figures[f"Running server, {label} 5 MB (ms)"] = _median_ms(call, 3)
    growth = figures["Running server, select from 5 MB (ms)"] / figures[SERVER_SELECT]
    figures["Time a byte, 5 MB against 50 KB (ratio; 1 is linear)"] = (
        growth * small.stat().st_size / large.stat().st_size
    )
    return {label: round(figure, 2) for label, figure in figures.items()}


def _commands(binary: Path, env: dict[str, str], small: Path, large: Path) -> dict[str, float]:
    figures = {}
    for size, file, rounds in (("50 KB", small, 15), ("5 MB", large, 3)):
        for label, words in (("index of", ["index"]), ("select from", ["select", "h2.7"])):
            run = partial(subprocess.check_output, [str(binary), "mdsel", *words, file], env=env)
            figures[f"Whole process, {label} {size} (ms)"] = _median_ms(run, rounds)
    return figures


def _characters(client: Client, file: Path) -> dict[str, float]:
    # Read puts its number and a tab before each line.
    lines = file.read_text().splitlines(keepends=True)
    whole = sum(len(f"{number}\t{line}") for number, line in enumerate(lines, 1))
    part = len(client.call(file)) + len(client.call(file, "h2.7"))
    return {
        "Whole Read of 50 KB (characters)": whole,
        "Index plus one section of 50 KB (characters)": part,
        "Index plus one section against a whole Read (%)": 100 * part / whole,
    }


def _memory(client: Client, file: Path) -> dict[str, float]:
    figures = {}
    for count in range(1, MEMORY_CALLS + 1):
        client.call(file, f"h2.0?head={count}" if count % 2 else "")
        if count in (100, MEMORY_CALLS):
            figures[f"Server memory after {count:,} calls (MB)"] = client.megabytes()
    return figures


def _median_ms(action: Callable[[], object], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000
