"""Which file the host takes a path in a tool call to mean."""

from tenterhook.base.patterns import Pattern
from tenterhook.system import files, paths

_ESCAPES = Pattern(r"(?:%[0-9A-Fa-f]{2})++")
_STRAY_PERCENT = Pattern(r"%(?![0-9A-Fa-f]{2})")
# The host looks in 50, in its own order. Looking in too many does no harm.
_FOLDERS_SEARCHED = 150


def join(folder: str, written: str) -> str:
    """Return an absolute path, or nothing if no file could have it. A `~` is only a name here."""
    path = written and paths.normalize(paths.join(folder, written))
    return path if paths.is_possible(path) else ""


def locate(written: str, folder: str) -> str:
    """Return the same after the host's repairs: it drops a mention's `@`, and decodes `%20`."""
    written = written.replace("\0", "")
    if written.startswith("@") and not files.status(f"{folder}/{written.partition('/')[0]}"):
        written = written[1:].lstrip("/") or written
    return join(folder, _decoded(written) if "%" in written else written)


def _decoded(written: str) -> str:
    if _STRAY_PERCENT.search(written):
        return written
    try:
        return _ESCAPES.replace(
            written, lambda run: bytes.fromhex(run[0].replace("%", "")).decode()
        )
    except UnicodeDecodeError:
        return written


def ending_in(relative: str, root: str) -> list[str]:
    """Return the files that `replace` may take for a relative path that leads to none."""
    from tenterhook.hosts.gemini.ignored import IgnoreFiles

    ignored, name = IgnoreFiles(root, (".gitignore", ".geminiignore")), paths.name(relative)
    queue, found = [root], []
    for _, folder in zip(range(_FOLDERS_SEARCHED), queue, strict=False):
        folders, names = files.list_without_links(folder)
        if name in names and f"{folder}/{name}".endswith(relative):
            found.append(f"{folder}/{name}")
        inner = [f"{folder}/{entry}" for entry in sorted(folders) if entry != ".git"]
        for path in inner:
            if len(queue) < _FOLDERS_SEARCHED and not ignored.cover(f"{path}/{name}"):
                queue.append(path)
    return found
