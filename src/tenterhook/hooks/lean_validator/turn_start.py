"""The project's Lean files as they were at the user's last prompt, to tell what a turn changed.

Each turn only compares the files' times and sizes. The text of a file that git has as it stands
is left with git, and any other is copied, once.
"""

from tenterhook import lean
from tenterhook.base import text
from tenterhook.core.context import Context
from tenterhook.core.fields import Boolean, Text, TextList, TextTable
from tenterhook.core.state import State
from tenterhook.hooks.lean_validator import watch
from tenterhook.system import files, paths

MAX_FOLDERS = 4000

_FIRST_LOOK = 40  # The folders in which a project with no lakefile must show a Lean file.
_WORTH_GIT = 32  # Fewer files are copied sooner than git starts.
_MAX_COPIED = 16 << 20
_COPIED = "copy"


class Turn(State):
    """Where the record of a turn stands."""

    topic = "lean-turn"
    root = Text("")  # The folder whose files are in `Tree`, if any.
    looked = TextList([])  # The folders that were found to be no Lean project, or too large.
    under_way = Boolean(False)  # Its changes have not all been told to the user.
    summed_up = Text("")  # A fingerprint of the changes at its last summary.
    outside = TextList([])  # Files that are not under the root, and have a copy from its start.


class Tree(State):
    """By each file's path from the root, its stamp and where its text is."""

    topic = "lean-tree"
    stamps = TextTable({})
    origins = TextTable({})  # The id of a blob in git, or `copy`. With neither it is not known.


def begin(context: Context) -> None:
    """Note the files as they are. After an interrupt, the turn that was under way goes on."""
    turn = context.state(Turn)
    if turn.under_way or not context.session.id or context.dry_run:
        return
    root = paths.resolve(context.project)
    is_new = root not in turn.looked
    if not (is_new or turn.root or turn.outside):
        return
    stamps = _scan(root, MAX_FOLDERS) if root == turn.root or _has_lean(root, context) else None
    if stamps is not None:
        _record(root, stamps, root != turn.root, context)
    with turn:
        for path in turn.outside:
            files.remove(watch.copy_path(path, context, watch.AT_START))
        turn.root, turn.outside = "" if stamps is None else root, []
        turn.looked = turn.looked + [root] * is_new
        turn.under_way, turn.summed_up = bool(turn.root), ""


def _has_lean(root: str, context: Context) -> bool:
    from tenterhook.forge import locations

    if context.state(watch.Watched).stamps or locations.is_lean_project(root, context.session.cwd):
        return True
    return bool(_walk(root, _FIRST_LOOK)[0])


def _walk(root: str, most: int) -> tuple[list[str], bool]:
    """Return the Lean files in the nearest folders, and whether there are no further folders."""
    found, folders = [], [""]
    for _, folder in zip(range(most), folders, strict=False):
        below, plain = files.list_without_links(f"{root}/{folder}")
        folders += [f"{folder}{name}/" for name in below if _is_source(name)]
        found += [folder + name for name in plain if name.endswith(".lean") and _is_source(name)]
    return found, len(folders) <= most


def _is_source(name: str) -> bool:
    return lean.is_source(name) and name.isprintable()  # Other names may not be valid text.


def _scan(root: str, most: int) -> dict[str, str] | None:
    names, is_whole = _walk(root, most)
    return {name: watch.stamp(f"{root}/{name}") for name in names} if is_whole else None


def _record(root: str, stamps: dict[str, str], is_other_root: bool, context: Context) -> None:
    tree = context.state(Tree)
    if stamps == tree.stamps and not is_other_root:
        return
    kept = {} if is_other_root else tree.stamps
    fresh = [name for name, stamp in stamps.items() if kept.get(name) != stamp]
    origins = {name: origin for name, origin in tree.origins.items() if name in stamps}
    blobs = {}
    if len(fresh) > _WORTH_GIT:
        from tenterhook.system import git

        blobs = git.unchanged_blobs(root, "*.lean", context.request)
    room = _MAX_COPIED
    for name in fresh:
        origins[name] = blobs.get(name, "")
        if not origins[name] and (copied := _copy(f"{root}/{name}", room, context)) is not None:
            origins[name], room = _COPIED, room - copied
    with tree:
        tree.stamps, tree.origins = stamps, origins


def _copy(path: str, room: int, context: Context) -> int | None:
    """Copy a file if it fits and the agent may read it, and return the room that it took."""
    if room <= 0 or not context.host.may_read(path, context.project):
        return None
    try:
        content = files.read_bytes(path, room)
        files.write_atomically(watch.copy_path(path, context, watch.AT_START), content)
    except OSError:
        return None
    return max(len(content), 4096)


def _name_in_tree(path: str, turn: Turn) -> str:
    name = paths.relative(path, turn.root) if turn.root else path
    return (
        name
        if name != path and name.endswith(".lean") and all(map(_is_source, name.split("/")))
        else ""
    )


def note_change(path: str, before: str, context: Context) -> None:
    """Keep the text that a file outside the tree had before its first change in this turn."""
    turn = context.state(Turn)
    is_known = _name_in_tree(path, turn) or path in turn.outside
    if turn.under_way and is_known:
        return
    try:
        with turn:
            turn.under_way = True
            if not is_known and path not in turn.outside:
                watch.keep_text(path, before, context, watch.AT_START)
                # Its project may have become a Lean project.
                turn.outside, turn.looked = [*turn.outside, path], []
    except OSError:
        pass  # The change is still judged, though the summary will lack it.


def changed(context: Context) -> list[str]:
    """Return the files that may differ from how they were."""
    turn = context.state(Turn)
    found = list(turn.outside)
    if turn.root and (now := _scan(turn.root, 2 * MAX_FOLDERS)) is not None:
        then = context.state(Tree).stamps
        if now != then:
            differing = (name for name in now | then if now.get(name) != then.get(name))
            found += [f"{turn.root}/{name}" for name in differing]
    return sorted(found)


def files_at_start(context: Context) -> list[str]:
    """Return the project's Lean files, if they are known."""
    root = context.state(Turn).root
    return [f"{root}/{name}" for name in context.state(Tree).stamps] if root else []


def end(context: Context) -> None:
    """Note that the user has been told, so that the next prompt starts afresh."""
    try:
        if (turn := context.state(Turn)).under_way:
            with turn:
                turn.under_way = False
    except OSError:
        pass  # The next summary then covers this turn too.


def texts(wanted: list[str], context: Context) -> dict[str, str]:
    """Return the text that each file had at the start, where that is known. A new one had none."""
    turn = context.state(Turn)
    names = {path: name for path in wanted if (name := _name_in_tree(path, turn))}
    tree = context.state(Tree) if names else None
    found, blobs = {}, {}
    for path in wanted:
        origin = _COPIED * (path in turn.outside)
        if tree and path in names:
            origin = tree.origins.get(names[path], "")
            if names[path] not in tree.stamps:
                found[path] = ""
        if (
            origin == _COPIED
            and (copy := watch.last_seen(path, context, watch.AT_START)) is not None
        ):
            found[path] = copy
        elif origin and origin != _COPIED:
            blobs[path] = origin
    if blobs:
        from tenterhook.system import git

        stored = git.read_blobs(turn.root, list(blobs.values()), context.request)
        found |= {path: text.decode(stored[blob]) for path, blob in blobs.items() if blob in stored}
    return {path: watch.with_lf(content) for path, content in found.items()}
