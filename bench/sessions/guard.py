"""Putting only a session's tool calls to command-guard, in this process, which is far quicker."""

from __future__ import annotations

import json
import os
from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path

from bench import report
from bench.sessions.playback import Playback
from bench.sessions.workspace import Row, Workspace
from tenterhook.core.actions import Ask, Deny
from tenterhook.core.context import Context
from tenterhook.core.runs import Run
from tenterhook.hooks.table import REGISTRY
from tenterhook.hosts.claude_code import payload
from tenterhook.hosts.claude_code.host import ClaudeCode
from tenterhook.system.deadline import WORKING_SECONDS, Deadline
from tenterhook.system.request import Request

REFUSED, ASKED = "refused", "asked"
# The workspace lacks the changes that shell commands made, so it can be clean when it was not.
ASKED_IF_DIRTY = "asked if there is uncommitted work"


@dataclass
class Verdict:
    """One call that did not simply pass."""

    session: str
    rule: str
    outcome: str
    call: str
    reason: str


@dataclass
class Checked:
    """What the guard made of one session."""

    calls: int = 0
    shell_calls: int = 0
    verdicts: list[Verdict] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def check(name: str, rows: list[Row], workspace: Workspace, level: str) -> Checked:
    """Check each call of a session. The guard asks git about the workspace, and runs no more."""
    config = workspace.home / ".config/tenterhook/config.json"
    config.parent.mkdir(parents=True)
    config.write_text(json.dumps({"hooks": {"command-guard": {"level": level}}}))
    checked = Checked()
    for sent in Playback(rows, workspace):
        if sent["hook_event_name"] != "PreToolUse":
            continue
        command = sent["tool_input"].get("command", "") if sent["tool_name"] == "Bash" else ""
        call = command or f"{sent['tool_name']} {json.dumps(sent['tool_input'])[:600]}"
        checked.calls += 1
        checked.shell_calls += bool(command)
        run = _run(sent, workspace, os.environ.get("PATH", os.defpath))
        if run is None:
            continue
        found = [(action, ASKED) for action in run.actions]
        if "git" in command and not found:
            # With no git to ask, the guard assumes that there is such work.
            again = _run(sent, workspace, "/nonexistent") or run
            found = [(ask, ASKED_IF_DIRTY) for ask in again.actions]
        if run.failure:
            checked.faults.append(f"{name}: {run.failure!r}: {call[:200]}")
        checked.verdicts += [
            Verdict(
                name,
                action.entry,
                REFUSED if isinstance(action, Deny) else outcome,
                call,
                action.reason,
            )
            for action, outcome in found
            if isinstance(action, Ask | Deny)
        ]
    return checked


def _run(sent: Row, workspace: Workspace, path: str) -> Run | None:
    folders = {"HOME": str(workspace.home), "CLAUDE_PROJECT_DIR": str(workspace.project)}
    request = Request(environment={**folders, "PATH": path})
    event = payload.to_events("PreToolUse", sent, request)[0]
    host, deadline = ClaudeCode(request), Deadline(WORKING_SECONDS)
    context = Context(host, event.session, REGISTRY, deadline, only=("command-guard",))
    return next(iter(REGISTRY.trigger(event, context)), None)


def print_report(checked: list[Checked], output: Path) -> list[str]:
    """Print a table and write each verdict. Returns the faults and refusals: none is expected."""
    verdicts = [verdict for session in checked for verdict in session.verdicts]
    verdicts.sort(key=lambda verdict: (verdict.rule, verdict.outcome))
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("".join(json.dumps(asdict(verdict)) + "\n" for verdict in verdicts))
    counts = Counter((verdict.rule, verdict.outcome) for verdict in verdicts)
    rows = [[rule, outcome, str(count)] for (rule, outcome), count in counts.items()]
    print(report.table(["Rule", "Outcome", "Calls"], rows))
    calls = sum(session.calls for session in checked)
    shell_calls = sum(session.shell_calls for session in checked)
    print(f"\nSessions: {len(checked)}. Calls: {calls:,}, of which {shell_calls:,} to the shell.")
    print(f"Each verdict is in {output}.")
    refusals = [verdict.reason for verdict in verdicts if verdict.outcome == REFUSED]
    return [fault for session in checked for fault in session.faults] + refusals
