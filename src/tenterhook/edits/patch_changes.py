"""What a tool call's patch does to the files on disk."""

from tenterhook.base.hints import Callable
from tenterhook.core.events import AFTER_TOOL, FileChange, ToolCall
from tenterhook.edits import patches
from tenterhook.system import files, paths


def of(
    call: ToolCall, sections: list[patches.Section], original: Callable[[str], str | None]
) -> tuple[FileChange, ...]:
    """Return a change for each file. `original` gives a file's text before the call, if known."""
    found = []
    for section in sections:
        source = _absolute(section.path, call.session.cwd)
        if not source:
            continue
        target = _absolute(section.moved_to, call.session.cwd) or source
        now_at = target if call.kind == AFTER_TOOL else source
        found.append(change := patches.patch_change(section, now_at, original(source)))
        # A file that is about to be moved is both edited and written to its new place.
        if now_at != target and (content := change.content) is not None:
            found.append(FileChange(path=target, content=content, original=original(target)))
    return tuple(found)


def on_disk(path: str) -> str | None:
    """Return a file's text: empty if there is no such file, and None if it cannot be read."""
    try:
        return files.read_text(path) if files.status(path) else ""
    except OSError:
        return None  # A hook that needs the text meets the same error, and reports it.


def _absolute(path: str, folder: str) -> str:
    return paths.normalize(paths.join(folder, path)) if path and paths.is_possible(path) else ""
