"""Each changed file as the session first found it, with the changes that others made since."""

from tenterhook.core.context import Context
from tenterhook.hooks.lean_validator import turn_start, watch
from tenterhook.lean import changed_ranges, copies
from tenterhook.lean.findings import REMOVALS, Finding
from tenterhook.lean.project import MAX_IMPORTS, Project
from tenterhook.lean.source import Source
from tenterhook.system import files, paths

_MAX_OTHERS = 20
_AROUND = 40  # The characters on each side by which a change is placed in another version.


def of(path: str, latest: str, context: Context) -> str:
    """Return a file's first version. If none is on record, `latest` becomes it."""
    if (first := watch.last_seen(path, context, watch.FIRST)) is not None:
        return first
    first = turn_start.texts([path], context).get(path, latest)
    _keep(path, first, context)
    return first


def take_in(path: str, before: str, after: str, context: Context) -> None:
    """Make a change that is not the agent's in the first version too, so it is not blamed."""
    first = watch.last_seen(path, context, watch.FIRST)
    _keep(path, after if first in (None, before) else _merged(str(first), before, after), context)


def _merged(first: str, before: str, after: str) -> str:
    """Where both changed the same place, the other's version wins as a whole."""
    shift = 0
    for start, end, growth in changed_ranges.differing(before, after):
        start, end = max(start - _AROUND, 0), min(end + _AROUND, len(before))
        if first.count(passage := before[start:end]) != 1:
            return after
        first = first.replace(passage, after[start + shift : end + shift + growth])
        shift += growth
    return first


def _keep(path: str, content: str, context: Context) -> None:
    try:
        watch.keep_text(path, content, context, watch.FIRST)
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
