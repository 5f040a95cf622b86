"""What a session must not forget: the user's requests, open todos, edited files and the loop."""

from tenterhook.base import text
from tenterhook.core.context import Context
from tenterhook.core.fields import Integer, SharedOptions
from tenterhook.session import loop, todos, touched_files
from tenterhook.session.requests import Requests, abridge
from tenterhook.system import files, paths

_MAX_TODOS = 20


class Options(SharedOptions):
    """What the config can set."""

    section = "compaction-context-injector"
    max_characters = Integer(
        5000, "The longest that a checkpoint or a hand-off note may be.", low=1000, high=9000
    )


def render(context: Context) -> str:
    """Return the checkpoint as text of bounded length; empty when there is nothing to keep."""
    room = context.config.shared(Options).max_characters
    parts = []
    if active := loop.running(context):
        task = abridge(active.task, room // 6)
        ending = active.how_to_finish(context)
        parts.append(f"Ralph loop, {active.progress()}. {ending}\nTask: {task}")
    if left := todos.still_open(todos.current(context)):
        parts.append(text.shorten(f"Open todos:\n{todos.listing(left, _MAX_TODOS)}", room // 4))
    if edited := touched_files.edited(context):
        names = [text.one_line(paths.relative(path, context.project), 200) for path in edited]
        listed = text.shorten(", ".join(reversed(names)), room // 6)
        parts.append(f"Files edited ({len(names)}): {listed}")
    asked = _requests(context.state(Requests), room - sum(len(part) + 2 for part in parts))
    return text.shorten("\n\n".join(filter(None, [asked, *parts])), room)


def _requests(requests: Requests, room: int) -> str:
    if not requests.texts:
        return ""
    room = max(room - 120, 100)  # Leave room for the heading.
    quoted = ["> " + request.replace("\n", "\n> ") for request in requests.texts]
    kept = [abridge(request, room // 2 - 2) for request in quoted]
    dropped = requests.dropped
    while sum(len(request) + 2 for request in kept) > room:
        del kept[1]
        dropped += 1
    gap = f" ({dropped} after the first are left out)" if dropped else ""
    return f"The user's requests, oldest first; some may be done{gap}:\n" + "\n\n".join(kept)


def save(context: Context) -> str:
    """Write the checkpoint to the session's private folder, and return the file's path, if any."""
    content, folder = render(context), context.folder()
    if not content or not folder:
        return ""
    path = f"{folder}/checkpoint.md"
    if not context.dry_run:
        files.write_atomically(path, content.encode("utf-8", "replace") + b"\n")
    return path
