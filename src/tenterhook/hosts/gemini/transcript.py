"""What the end of a transcript tells: the last reply, its size, and what has no event.

A message is written again under the same id as it changes. A reply that came from the model has
text as its content; one that the host made up or copied has a list of parts.
"""

from tenterhook.base.jsonio import JsonObject, get_integer, get_object, get_objects, get_text
from tenterhook.hosts.command.transcript import last_rows
from tenterhook.system import files

_MESSAGES = (b'"type":"gemini"', b'"type":"info"', b'"type":"error"', b'"type":"warning"')
# The host's own answer to a summary, which is the model's text and may start with anything.
_AFTER_SUMMARY = [{"text": "Got it. Thanks for the additional context!"}]
_CANCELLED = ("Request cancelled.", "User cancelled the request.")
_WINDOW, _GEMMA_WINDOW = 1_048_576, 256_000
_MAX_APPENDED = 1 << 20


class Ending:
    """The rows since the last reply but one. Each event reads them once."""

    def __init__(self, path: str) -> None:
        status = files.status(path) if path else None
        self.path, self.size = path, status.st_size if status else 0
        self.reply: JsonObject = {}  # The newest version of the last one.
        self.notes: list[JsonObject] = []  # What the user was shown, the newest first.
        self.tokens = 0  # Zero if no reply has followed a summary.
        self.summary = ""  # The id of the newest compression.
        self.planning_at = ""  # When the user last typed `/plan`.
        for row in last_rows(path, *_MESSAGES) if self.size else ():
            if not self._take(row):
                break

    def _take(self, row: JsonObject) -> bool:
        kind, content = row.get("type"), row.get("content")
        if kind == "gemini" and isinstance(content, str):
            if self.reply:
                return row.get("id") == self.reply.get("id")
            self.reply = row
            self.tokens = 0 if self.summary else get_integer(get_object(row, "tokens"), "total")
        elif kind == "gemini" and content == _AFTER_SUMMARY:
            self.summary = self.summary or get_text(row, "id")
        elif isinstance(content, str):
            self.notes.append(row)
            if content == "Switched to Plan Mode.":
                self.planning_at = self.planning_at or get_text(row, "timestamp")
        return True

    @property
    def model(self) -> str:
        """The model that gave the last reply."""
        return get_text(self.reply, "model")

    @property
    def window(self) -> int:
        """Its context size, as the host assumes it."""
        return _GEMMA_WINDOW if self.model.startswith("gemma-4") else _WINDOW

    def note(self, kind: str, since: str, start: str | tuple[str, ...] = "") -> str:
        """Return the newest note of a kind that starts so, unless it is older than a time."""
        for row in self.notes:
            is_recent = get_text(row, "timestamp") >= since
            if row.get("type") == kind and is_recent and row["content"].startswith(start):
                return get_text(row, "content")
        return ""

    def was_cancelled(self, since: str) -> bool:
        """Tell whether the user has pressed Esc since a time."""
        return bool(self.note("info", since, _CANCELLED))

    def is_cancelled_now(self) -> bool:
        """Tell whether they have done so since this was read. The host lets a hook run on."""
        try:
            added = files.read_part(self.path, self.size, _MAX_APPENDED) if self.size else b""
        except OSError:
            return False
        return any(f'"type":"info","content":"{note}"'.encode() in added for note in _CANCELLED)

    def delegation(self, name: str, arguments: JsonObject) -> str:
        """Return the id of the call that started the subagent which makes a call, if one does.

        The main agent's calls are listed before they run, and get another status when they are
        done, refused or cancelled.
        """
        listed = get_objects(self.reply, "toolCalls")
        waiting = [call for call in listed if call.get("status") == "scheduled"]
        agents = [call for call in waiting if call.get("name") == "invoke_agent"]
        if not agents or any(_is_same(call, name, arguments) for call in waiting):
            return ""
        return get_text(agents[0], "id")


def _is_same(call: JsonObject, name: str, arguments: JsonObject) -> bool:
    """A tool may add to its arguments as it runs."""
    given = get_object(call, "args")
    return call.get("name") == name and all(arguments.get(key) == given[key] for key in given)
