"""What an event costs through the running server, and whether its memory stays flat."""

from __future__ import annotations

import json
import statistics
import subprocess
import time
from itertools import count, islice
from typing import TYPE_CHECKING, Any

from bench.project import Project, python_source
from tenterhook.hosts.opencode.server import PROTOCOL

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

EVENTS = 100_000
MEDIAN = "An event, median (ms, target 1)"
GROWTH = f"Growth of memory from event 10,000 to {EVENTS:,} (MB, target 1)"
_TURNS_PER_SESSION = 20
_MODEL = {"providerID": "anthropic", "modelID": "claude-sonnet-4-5"}


def _turn(number: int, history: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Yield the requests of one turn that reads, edits and tests, as the plugin sends them."""
    path, old = "src/shop/prices.py", "order.cents * 7 + 1"
    calls = [
        ("read", {"filePath": path}, python_source(50)),
        ("grep", {"pattern": "price_7"}, f"{path}:43:def price_7(order):"),
        ("edit", {"filePath": path, "oldString": old, "newString": f"{old}0"}, "Edit applied."),
        ("bash", {"command": "pytest -q tests/test_prices.py"}, "." * 70 + "\n70 passed in 0.3s"),
    ]
    text = {"id": f"prt_{number}", "type": "text", "size": 40}
    history.append({"id": f"msg_{number}", "role": "user", "parts": [text]})
    yield {"type": "prompt", "text": "Round the seventh price and run its tests."}
    yield {"type": "history", "messages": history}
    for tool, arguments, output in calls:
        name = f"{tool}_{number}"
        call = {"tool": tool, "call": name, "args": arguments}
        yield {"type": "before", **call}
        if tool == "bash":
            yield {"type": "shell", "path": "/usr/bin:/bin"}
        yield {"type": "after", **call, "output": output}
        part = {"id": f"prt_{name}", "type": "tool", "tool": tool, "call": name, "digest": name}
        ended = {"status": "completed", "size": len(output), "inputSize": 60}
        history.append({"id": f"msg_{name}", "role": "assistant", "parts": [part | ended]})
        yield {"type": "history", "messages": history}
    yield {"type": "idle", "finish": "stop", "reply": "The price is rounded and the tests pass."}


def _requests() -> Iterator[dict[str, Any]]:
    for number in count():
        limit = {"context": 200_000, "output": 64_000}
        session = {"id": f"ses_{number}", "agent": "build", "tokens": 40_000, "limit": limit}
        history: list[dict[str, Any]] = []
        yield {"type": "start", "fresh": True, "session": session | _MODEL}
        for turn in range(_TURNS_PER_SESSION):
            yield from (request | {"session": session | _MODEL} for request in _turn(turn, history))


def _resident_mb(process: int) -> float:
    with open(f"/proc/{process}/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmRSS")) / 1000


def measure(binary: Path, scratch: Path) -> dict[str, float]:
    """Time each event from its request to its answer, with all hooks and the log on."""
    project = Project(scratch, binary)
    settings = {"directory": str(project.root), "worktree": str(project.root)}
    costs: dict[str, list[float]] = {}
    with subprocess.Popen(
        [binary, "serve", "--host", "opencode"],
        cwd=project.root,
        env={name: project.env[name] for name in ("HOME", "PATH")},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as server:

        def ask(request: dict[str, Any]) -> dict[str, Any]:
            assert server.stdin and server.stdout
            line = json.dumps(request).encode() + b"\n"
            started = time.perf_counter()
            server.stdin.write(line)
            server.stdin.flush()
            written = server.stdout.readline()
            costs.setdefault(request["type"], []).append((time.perf_counter() - started) * 1000)
            answer: dict[str, Any] = json.loads(written)
            if answer.get("error") or "was skipped" in answer.get("user", ""):
                raise RuntimeError(f"the server did not do its work: {answer}")
            return answer

        ask({"id": 0, "type": "hello", "protocol": PROTOCOL, "settings": settings})
        carry, warm = None, 0.0
        for number, request in enumerate(islice(_requests(), EVENTS), 1):
            carry = ask({"id": number, **request, "carry": carry}).get("carry")
            if number == EVENTS // 10:
                warm = _resident_mb(server.pid)
        final = _resident_mb(server.pid)
    (start_up,) = costs.pop("hello")
    every = [cost for kind in costs.values() for cost in kind]
    return {
        MEDIAN: statistics.median(every),
        "An event, p95 (ms)": statistics.quantiles(every, n=20)[-1],
        **{f"Request `{kind}`, median (ms)": statistics.median(it) for kind, it in costs.items()},
        "Start and handshake (ms)": start_up,
        f"Memory after {EVENTS:,} events (MB)": final,
        GROWTH: final - warm,
    }
