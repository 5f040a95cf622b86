"""The list of the host's task tracker, which keeps a file for each task."""

from tenterhook.base.jsonio import get_text, get_texts
from tenterhook.core.events import Session, Todo
from tenterhook.core.state import safe_name
from tenterhook.system import files, json_input, paths

_MAX_TASKS = 500
_STATUSES = {"open": "pending", "closed": "completed"}


def read(session: Session) -> list[Todo] | None:
    """Return the session's tasks, or None if it has none."""
    if not session.transcript:
        return None
    folder = f"{paths.parent(paths.parent(session.transcript))}/{safe_name(session.id)}/tracker"
    names = [name for name in files.list_folder(folder) if name.endswith(".json")][:_MAX_TASKS]
    tasks = [task for name in names if (task := json_input.read_object(f"{folder}/{name}"))]
    unfinished = {get_text(task, "id") for task in tasks if task.get("status") != "closed"}
    return [
        Todo(
            id=get_text(task, "id"),
            text=get_text(task, "title"),
            status=_STATUSES.get(status := get_text(task, "status"), status),
            blocked=not unfinished.isdisjoint(get_texts(task, "dependencies")),
        )
        for task in tasks
    ] or None
