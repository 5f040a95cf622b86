"""The project's Lean files as they were at the user's last prompt, to tell what a turn changed.

Each turn only compares the files' times and sizes. The text of a file that git has as it stands
is left with git, and any other is copied, once.
"""

from tenterhook.base import text
from tenterhook.core.context import Context
from tenterhook.core.fields import Boolean, Text, TextList, TextTable
from tenterhook.core.state import State
from tenterhook.hooks.lean_validator import grants, watch
from tenterhook.system import files, lean_packages, paths

MAX_FOLDERS = 4000

_FIRST_LOOK = 40  # The folders in which a project with no lakefile must show a Lean file.
_WORTH_GIT = 32  # Fewer files are copied sooner than git starts.
_MAX_COPIED = 16 << 20
_COPIED = "copy"


class Turn(State):
    """Where the record of a turn stands."""

    topic = "lean-turn"
    root = Text("")  # The folder whose files are in `Tree`, if any.
    searched = TextList([])  # The folders that have been searched for a first Lean file.
    too_large = TextList([])
    under_way = Boolean(False)  # Its changes have not all been told to the user.
    summed_up = Text("")  # A fingerprint of its last summary.
    outside = TextList([])  # Changed files that `Tree` lacks. Each has a copy from the start.


class Tree(State):
    """By each file's path from the root, its stamp and where its text is."""

    topic = "lean-tree"
    stamps = TextTable({})
    origins = TextTable({})  # The id of a blob in git, or `copy`. With neither it is not known.


def begin(exempt: list[str], context: Context) -> None:
    """Note the files as they are. After an interrupt, the turn that was under way goes on."""
    turn = context.state(Turn)
    if turn.under_way or not context.session.id or context.dry_run:
        return
    root = paths.resolve(context.project)
    is_lean = root == turn.root or (root not in turn.too_large and _has_lean(root, turn, context))
    if not (is_lean or turn.root or turn.outside or root not in turn.searched):
        return
    for path in turn.outside:
        files.remove(watch.copy_path(path, context, watch.AT_START))
    stamps = _scan(root, MAX_FOLDERS) if is_lean else None
    if stamps is not None:
        _record(root, stamps, turn.root, exempt, context)
    with turn:
        turn.root, turn.outside = "" if stamps is None else root, []
        turn.searched = sorted({*turn.searched, root})
        turn.too_large = turn.too_large + [root] * (is_lean and stamps is None)
        turn.under_way, turn.summed_up = bool(turn.root), ""


def _has_lean(root: str, turn: Turn, context: Context) -> bool:
    if context.state(watch.Watched).stamps or lean_packages.is_lean_project(
        root, context.session.cwd
    ):
        return True
    return root not in turn.searched and bool(_walk(root, _FIRST_LOOK)[0])


def _walk(root: str, most: int) -> tuple[list[str], bool]:
    """Return the Lean files in the nearest folders, and whether there are no further folders."""
    found, folders = [], [""]
    for _, folder in zip(range(most), folders, strict=False):
        below, plain = files.list_without_links(f"{root}/{folder}")
        folders += [f"{folder}{name}/" for name in below if _is_source(name)]
        found += [folder + name for name in plain if name.endswith(".lean") and _is_source(name)]
    return found, len(folders) <= most


def _is_source(name: str) -> bool:
    return (
        lean_packages.is_source(name) and name.isprintable()
    )  # Other names may not be valid text.


def _scan(root: str, most: int) -> dict[str, str] | None:
    names, is_whole = _walk(root, most)
    return {name: watch.stamp(f"{root}/{name}") for name in names} if is_whole else None


def _record(
    root: str, stamps: dict[str, str], earlier_root: str, exempt: list[str], context: Context
) -> None:
    tree = context.state(Tree)
    kept = tree.stamps if root == earlier_root else {}
    if stamps == kept == tree.stamps:
        return
    for name, origin in tree.origins.items():
        if origin == _COPIED and (name not in kept or kept[name] != stamps.get(name)):
            files.remove(watch.copy_path(f"{earlier_root}/{name}", context, watch.AT_START))
    origins = {
        name: tree.origins.get(name, "") for name in stamps if kept.get(name) == stamps[name]
    }
    fresh = [
        name
        for name in stamps
        if name not in origins and not grants.path_matches(exempt, f"{root}/{name}", root)
    ]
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
    found = files.status(path)
    if not found or found.st_size >= room or not context.host.may_read(path, context.project):
        return None
    try:
        content = files.read_bytes(path, room)
        files.write_atomically(watch.copy_path(path, context, watch.AT_START), content)
    except OSError:
        return None
    return max(len(content), 4096)


def _name_in_tree(path: str, turn: Turn) -> str:
    name = paths.relative(path, turn.root) if turn.root else path
    is_scanned = name != path and name.endswith(".lean") and all(map(_is_source, name.split("/")))
    return name if is_scanned else ""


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
                turn.outside = [*turn.outside, path]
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


def set_under_way(context: Context, under_way: bool) -> None:
    """Note whether there may be changes that the user has not been told of."""
    turn = context.state(Turn)
    try:
        if turn.under_way != under_way and (turn.root or turn.outside):
            with turn:
                turn.under_way = under_way
    except OSError:
        pass  # A summary then covers more than its turn, or less.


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
