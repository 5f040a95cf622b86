"""Guessing from its words whether a command runs until it is killed, as a dev server does."""

from tenterhook.shell import programs

_SERVERS = (
    "app.py", "daphne", "gunicorn", "http-server", "http.server", "hypercorn", "live-server",
    "mongod", "nginx", "nodemon", "postgres", "puma", "redis-server", "server.js", "server.py",
    "server.ts", "uvicorn", "watchexec", "webpack-dev-server",
)  # fmt: skip
_VERBS = ("dev", "preview", "runserver", "serve", "server", "start", "watch")
_RUN_A_SERVER = ("flask", "streamlit")
_ALWAYS_EXIT = ("cd", "echo", "git", "pytest")  # Whatever their operands are called.


def never_ends(line: str) -> bool:
    """Tell whether a command line starts a server, a watcher or the following of a log."""
    return any(map(_never_ends, programs.started_by(line)))


def _never_ends(program: programs.Program) -> bool:
    if "timeout" in program.wrappers or program.name in _ALWAYS_EXIT:
        return False
    words = [program.name, *program.arguments]
    operands = [word.rpartition("/")[2] for word in words if not word.startswith("-")][:3]
    if "test" in operands or "build" in operands:
        return "--watch" in words
    return (
        "--watch" in words
        or any(word in _SERVERS or word.partition(":")[0] in _VERBS for word in operands)
        or "vite" in operands
        or (program.name in _RUN_A_SERVER and "run" in words)
        or ("up" in operands and "compose" in " ".join(operands) and "-d" not in words)
        or (program.name == "tail" and ("-f" in words or "-F" in words))
    )
