"""Each changed file as the session first found it, with the changes that others made since."""

from tenterhook.base import text
from tenterhook.core.context import Context
from tenterhook.core.fields import TextTable
from tenterhook.core.state import State
from tenterhook.edits import merging
from tenterhook.hooks.lean_validator import turn_start, watch
from tenterhook.lean import copies
from tenterhook.lean.findings import REMOVALS, Finding
from tenterhook.lean.project import MAX_IMPORTS, Project
from tenterhook.lean.revision import Matching, Revision
from tenterhook.lean.source import Source
from tenterhook.system import files, paths

_MAX_OTHERS = 100
_MAX_WRITTEN = 1000


class Written(State):
    """The versions of files with targets that the agent has written. Git may bring one back."""

    topic = "lean-written"
    firsts = TextTable({})  # By a fingerprint of each, one of the first version that it came from.


def find_or_record(path: str, latest: str, context: Context) -> str:
    """Return a file's first version. If none is known, `latest` becomes it."""
    if (first := watch.last_seen(path, context, watch.FIRST)) is not None:
        return first
    first = turn_start.texts([path], context).get(path, latest)
    keep(path, first, context)
    return first


def note_written(path: str, written: str, first: str, context: Context) -> None:
    """Remember that a version is the agent's, or raise StateError."""
    with context.state(Written) as state:
        firsts = state.firsts | {text.digest(path + written): text.digest(first)}
        state.firsts = dict(list(firsts.items())[-_MAX_WRITTEN:])


def take_in(path: str, before: str, after: str, context: Context) -> None:
    """Make a change that is not the agent's in the first version too, so it is not blamed."""
    first = watch.last_seen(path, context, watch.FIRST)
    firsts = context.state(Written).firsts
    if first is not None and (version := text.digest(first)) in firsts.values():
        keep(path, first, context, version)
    if version := firsts.get(text.digest(path + after), ""):
        restored = watch.last_seen(path, context, version)
        keep(path, after if restored is None else restored, context)
    else:
        keep(path, after if first is None else merging.merge(before, after, first), context)


def keep(path: str, content: str, context: Context, version: str = watch.FIRST) -> None:
    """Save a file's first version, if that can be done."""
    try:
        watch.keep_text(path, content, context, version)
    except OSError:
        pass  # Then each change is compared with the version just before it.


def project_now(sources: list[Source], context: Context) -> Project:
    """Return the files on disk, as far as they are in the project and the agent may read them."""
    root = paths.resolve(context.project)

    def read(path: str) -> str | None:
        real = paths.resolve(path)
        is_open = paths.is_inside(real, root) and context.host.may_read(real, context.project)
        return watch.read_now(real) if is_open else None

    return Project(sources, root, read)


def project_at_first(sources: list[Source], now: Project, context: Context) -> Project:
    """Return the files as they were at first. Those with no first version have not changed."""
    watched = context.state(watch.Watched).stamps

    def read(path: str) -> str | None:
        first = watch.last_seen(path, context, watch.FIRST) if path in watched else None
        return now.text(path) if first is None else first

    return Project(sources, now.root, read)


def without_moved(found: list[Finding], now: Project, context: Context) -> list[Finding]:
    """Leave out the theorems that were removed from one file, and are in another."""
    if not any(finding.rule in REMOVALS for finding in found):
        return found
    latest = list(context.state(watch.Watched).stamps)[-_MAX_OTHERS:]
    changed = [path for path in latest if files.exists(watch.copy_path(path, context, watch.FIRST))]
    others = turn_start.files_at_start(context)
    rest = {path: now.text(path) for path in others if len(others) <= MAX_IMPORTS}
    texts = watch.copies(latest, context)
    near = {path: texts[path] for path in changed if path in texts}
    return copies.without_moved(found, now, near, rest | texts)


def renames(sources: list[Source], now: Project, context: Context) -> dict[str, str]:
    """Return what the session has renamed in some files and in their imports."""
    at_first = project_at_first([], now, context)
    near = {path for source in sources for path in (source.path, *now.imports(source.path))}
    texts = ((path, at_first.text(path), now.text(path)) for path in sorted(near))
    return Matching([Revision(*version) for version in texts if version[1] != version[2]]).renames
