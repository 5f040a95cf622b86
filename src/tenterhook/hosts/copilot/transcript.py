"""What only a session's transcript tells. Subagents write to their parent's, under their own id."""

import time

from tenterhook.base.hints import Callable, Iterator
from tenterhook.base.jsonio import JsonObject, get_integer, get_object, get_objects, get_text
from tenterhook.base.record import Record
from tenterhook.hosts.command.transcript import last_rows
from tenterhook.system import files, paths

_LONGEST_WAIT = 1.5  # A busy host holds its rows back for about a second.
_POLL_SECONDS = 0.01
_PROMPT, _REPLY = "user.message", "assistant.message"
_COMPACTION = "session.compaction_complete"


class Row(Record):
    """One line."""

    type: str
    id: str
    time: str  # In ISO form and UTC, like a payload's, so two can be compared as text.
    agent: str
    data: JsonObject


def rows(path: str, *types: str, of_subagents: bool = False) -> Iterator[Row]:
    """Yield the rows of some types, the last one first."""
    for row in last_rows(path, *(f'"{kind}"'.encode() for kind in types)):
        agent = get_text(row, "agentId")
        if row.get("type") in types and (of_subagents or not agent):
            when, data = get_text(row, "timestamp"), get_object(row, "data")
            yield Row(type=row["type"], id=get_text(row, "id"), time=when, agent=agent, data=data)


def catch_up(path: str, moment: str) -> None:
    """Wait for the rows up to an event's time: the host writes them about 0.1 s late."""

    def is_current() -> bool:
        return get_text(next(last_rows(path, b"{"), {}), "timestamp") >= moment

    if moment:
        _comes_true(path, is_current)


def is_in_turn(path: str) -> bool:
    """Tell whether the last turn's end is yet to be written. Else a prompt need not wait."""
    for row in rows(path, _PROMPT, "hook.end", "abort", "session.error", "session.resume"):
        if row.type != "hook.end" or row.data.get("hookType") == "agentStop":
            return row.type == _PROMPT
    return False


def is_approved_since(path: str, moment: str) -> bool:
    """Tell whether the user has just said yes to a question that came after a time."""

    def is_approved() -> bool:
        row = next(rows(path, "permission.completed", of_subagents=True), None)
        return row is not None and row.time >= moment and _text(row, "result", "kind") == "approved"

    return _comes_true(path, is_approved)


def has_equal_calls(path: str, agent: str) -> bool:
    """Tell whether an agent's last reply makes some tool call twice."""
    for row in rows(path, _REPLY, of_subagents=True):
        if row.agent == agent:
            requests = get_objects(row.data, "toolRequests")
            calls = [(request.get("name"), request.get("arguments")) for request in requests]
            return any(call in calls[:at] for at, call in enumerate(calls))
    return False


def _comes_true(path: str, condition: Callable[[], bool]) -> bool:
    # A new session has its folder at once, but its transcript only with the first write.
    if not (path and files.is_folder(paths.parent(path))):
        return False
    until = time.monotonic() + _LONGEST_WAIT
    while not condition():
        if time.monotonic() > until:
            return False
        time.sleep(_POLL_SECONDS)
    return True


def _text(row: Row, outer: str, key: str) -> str:
    return get_text(get_object(row.data, outer), key)


def final_reply(path: str) -> str:
    """Return the last words of the turn. In autopilot, a tool's summary is part of them."""
    summary = ""
    for row in rows(path, _PROMPT, _REPLY, "session.task_complete"):
        if row.type in (_PROMPT, _REPLY):
            words = get_text(row.data, "content") if row.type == _REPLY else ""
            return f"{words}\n{summary}".strip()
        summary = get_text(row.data, "summary")
    return ""


def mode_since(path: str, seen: str) -> tuple[str, str]:
    """Return the mode that rows after the one with an id have set, if any, and the newest id."""
    newest = ""
    for row in rows(path, _PROMPT, "session.mode_changed", "session.resume"):
        newest = newest or row.id
        if seen and row.id == seen:
            break
        mode = get_text(row.data, "agentMode") or get_text(row.data, "newMode")
        if mode or row.type != _PROMPT:
            return mode or "interactive", newest
    return "", newest


def typed_during_turn(path: str, *, until: str = "") -> Iterator[Row]:
    """Yield what the user has typed into the turn, back to a row of some type. It had no event."""
    for row in rows(path, _PROMPT, until or _PROMPT):
        if row.data.get("delivery") != "steering":
            break
        if not row.data.get("source"):
            yield row


def cut_short_by(path: str) -> Row | None:
    """Return the `abort` or `session.error` that ended the last turn, if one did."""
    found = None
    for row in rows(path, "abort", "session.error", _PROMPT, _REPLY):
        if row.type in (_PROMPT, _REPLY):
            break
        if row.type == "abort":
            return row
        found = row
    return found


def continuation(path: str) -> str:
    """Return the text with which any hooks have just sent the stopped agent back."""
    for row in rows(path, "hook.end", _PROMPT, "abort", "session.resume", "session.shutdown"):
        if row.type != "hook.end":
            break
        if row.data.get("hookType") == "agentStop":
            return _text(row, "output", "reason").strip()
    return ""


def refused(path: str) -> list[str]:
    """Return the prompts that some hook has refused since the model's last reply."""
    blocked, found = set(), []
    for row in rows(path, "hook.start", "hook.end", _REPLY):
        if row.type == _REPLY:
            break
        call = get_text(row.data, "hookInvocationId")
        if _text(row, "output", "decision") == "block":
            blocked.add(call)
        elif call in blocked and (prompt := _text(row, "input", "prompt")):
            found.append(prompt)
    return found


def compaction_since(path: str, moment: str) -> Row | None:
    """Return the end of a compaction, successful or not, if it came after a time."""
    row = next(rows(path, _COMPACTION), None)
    return row if row and row.time >= moment else None


def tokens_used(path: str) -> int:
    """Return the size at the last reply or compaction, or zero."""
    for row in rows(path, "session.usage_record", _COMPACTION):
        if row.data.get("success") is True:
            return max(0, get_integer(row.data, "postCompactionTokens"))
        if usage := _conversation_usage(row):
            return max(0, get_integer(usage, "inputTokens") + get_integer(usage, "outputTokens"))
    return 0


def prompt_limit(path: str) -> int:
    """Return the most tokens that the model takes, or zero."""
    usages = filter(None, map(_conversation_usage, rows(path, "session.usage_record")))
    return max(0, get_integer(next(usages, {}), "maxPromptTokens"))


def _conversation_usage(row: Row) -> JsonObject:
    """Titles and summaries are requests too."""
    usage = get_object(row.data, "usage")
    return usage if usage.get("interactionType") == "conversation-agent" else {}
