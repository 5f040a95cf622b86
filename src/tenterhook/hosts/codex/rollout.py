"""What only Codex's transcript tells: usage, and the state and settings of a turn."""

from tenterhook.base.jsonio import JsonObject, get_integer, get_object
from tenterhook.hosts.command import transcript


def last(path: str, *kinds: str) -> JsonObject:
    """Return the payload of the latest row of some kinds, or an empty one."""
    for row in transcript.last_rows(path, *(f'"type":"{kind}"'.encode() for kind in kinds)):
        payload = get_object(row, "payload")
        if row.get("type") in kinds or payload.get("type") in kinds:
            return payload
    return {}


def tokens_used(path: str) -> int:
    """Return the size of the last request and its reply, or zero if a compaction has followed."""
    return get_integer(
        get_object(last(path, "token_usage_record", "compacted"), "usage"), "total_tokens"
    )


def window(path: str) -> int:
    """Return the part of the model's context that Codex uses, or zero."""
    payload = last(path, "token_count", "task_started")
    return get_integer(get_object(payload, "info") or payload, "model_context_window")
