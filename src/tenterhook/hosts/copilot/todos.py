"""The todo list, which the agent keeps with SQL in its session's database."""

from tenterhook.core.events import Todo
from tenterhook.system import sqlite

_SECONDS = 0.2
_MOST = "LIMIT 1000"


def read(path: str) -> list[Todo]:
    """Return the items, or none if the database is missing, locked or damaged."""
    try:
        with sqlite.Reader(path, _SECONDS) as database:
            rows = database.records(("id", "title", "status"), "todos", _MOST)
            links = database.records(("todo_id", "depends_on"), "todo_deps", _MOST)
    except OSError:
        return []
    unfinished = {row["id"] for row in rows if row["status"] != "done"}
    waiting = {link["todo_id"] for link in links if link["depends_on"] in unfinished}
    return [
        Todo(
            id=str(row["id"] or ""),
            text=str(row["title"] or ""),
            status="completed" if row["status"] == "done" else str(row["status"] or "pending"),
            blocked=row["id"] in waiting,
        )
        for row in rows
    ]
