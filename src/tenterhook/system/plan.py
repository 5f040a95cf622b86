"""File changes, all worked out before the first is made, so that an error changes nothing."""

import difflib
import errno
import os
import re
import stat
import time
from pathlib import Path, PurePath

from tenterhook.base import text
from tenterhook.base.errors import CommandError
from tenterhook.base.record import Record
from tenterhook.system import files, paths

_ANY_SIZE = 1 << 40
# A file cannot be replaced when it is a mount point, or when its folder is read-only.
_NOT_REPLACEABLE = (errno.EBUSY, errno.EXDEV, errno.EACCES, errno.EPERM, errno.EROFS)
_SECRET = re.compile(
    r"""((?:key|token|secret|password|authorization)[\w-]*["']?\s*[:=]\s*)"""
    r"""(?:"(?:\\.|[^"\\])*"|'[^'\n]*')""",
    re.IGNORECASE,
)


def exists(path: PurePath) -> bool:
    """Tell whether a path leads to anything. Raises OSError where that cannot be told."""
    return Path(path).exists()


def real(path: PurePath | str) -> PurePath:
    """Return a path with its links followed."""
    return PurePath(os.path.realpath(path))


def read(path: PurePath) -> bytes | None:
    """Return a file's content, or None when there is no such file."""
    return files.read_bytes(str(path), _ANY_SIZE) if exists(path) else None


def records_folder(state_folder: str) -> PurePath:
    """Return where backups and the record of installations are kept."""
    if not state_folder:
        raise CommandError("HOME is not set, so there is nowhere to keep backups.")
    return PurePath(state_folder, "install")


class Change(Record):
    """One file's content before and after; None where it does not exist."""

    path: PurePath
    before: bytes | None
    after: bytes | None
    mode: int = 0o644
    is_users: bool = True  # Back it up, and write through a link to it.
    link_to: str = ""

    @property
    def verb(self) -> str:
        """Say what happens to the file."""
        if self.link_to:
            return "link"
        return "remove" if self.after is None else "create" if self.before is None else "update"

    @property
    def target(self) -> Path:
        """Return the file that is changed, once links have been followed."""
        if self.is_users:
            return Path(paths.resolve(str(self.path)))
        return Path(paths.resolve(str(self.path.parent)), self.path.name)

    def diff(self) -> str:
        """Return a unified diff of a user's file, with any secrets in it masked."""
        before = text.decode(self.before or b"").splitlines()
        after = text.decode(self.after or b"").splitlines()
        name = str(self.path)
        lines = difflib.unified_diff(before, after, name, name, n=2, lineterm="")
        return _SECRET.sub(r'\1"..."', "\n".join(lines))


class Plan:
    """The changes that a command will make, and what it has to tell the user."""

    def __init__(self, state_folder: str) -> None:
        self._state_folder = state_folder
        self.changes: list[Change] = []
        self.notes: list[str] = []
        self.backups: list[PurePath] = []

    def write(
        self, path: PurePath, content: bytes | None, mode: int = 0o644, *, is_users: bool = True
    ) -> None:
        """Plan to give a file this content, or to remove it. `mode` is for a new file."""
        before = read(path)
        if before == content:
            return
        # The user may have edited a file of ours, or moved it to their dotfiles and linked it.
        is_users = is_users or (bool(before and content) and real(path).suffix == path.suffix)
        change = Change(path=path, before=before, after=content, mode=mode, is_users=is_users)
        self.changes.append(change)

    def link(self, path: PurePath, target: str) -> None:
        """Plan a symbolic link where there is no file yet."""
        self.changes.append(
            Change(path=path, before=None, after=None, is_users=False, link_to=target)
        )

    def keep_inside(self, project: str, places: list[PurePath]) -> None:
        """Refuse if a link leads a change in one of a project's files or folders out of it."""
        root = real(project)
        for change in self.changes:
            target = change.target
            is_inside = target.is_relative_to(root) and not target.is_relative_to(root / ".git")
            if not is_inside and any(map(change.path.is_relative_to, places)):
                raise CommandError(
                    f"{change.path} links outside the project's own files, to {change.target}. "
                    "Nothing was changed; remove the link, or run `tenterhook config trust` "
                    "if it is yours."
                )

    def apply(self, *, first: Change | None = None, last: Change | None = None) -> None:
        """Back up, then make `first`, the planned changes and `last`. If one fails, undo all."""
        users_files = [
            change for change in self.changes if change.is_users and change.before is not None
        ]
        by_target: dict[Path, PurePath] = {}
        for change in (change for change in self.changes if change.is_users):
            if (other := by_target.setdefault(change.target, change.path)) != change.path:
                raise CommandError(
                    f"{other} and {change.path} are one file. Nothing was changed; "
                    "remove the link, or name one host at a time."
                )
        for change in users_files:
            # A read-only file could still be replaced, but its owner does not want it changed.
            if not _is_writable(Path(change.path)):
                raise CommandError(
                    f"{change.path} is read-only. Nothing was changed; make it writable, "
                    "or make the change where that file comes from."
                )
        for change in users_files:
            self._back_up(change.path, change.before or b"")
        begun: list[Change] = []
        try:
            for change in filter(None, [first, *self.changes, last]):
                if change.is_users and read(change.path) != change.before:
                    raise CommandError(f"{change.path} changed just now. Run the command again.")
                begun.append(change)
                _make(change)
        except BaseException:
            # Stop at the first undo that fails: hooks left registered need the program and record.
            for change in reversed(begun):
                _undo(change)
            raise

    def _back_up(self, path: PurePath, content: bytes) -> None:
        mark = text.digest(f"{path}{time.time_ns()}")[:6]
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{mark}-{path.name}"
        backup = records_folder(self._state_folder) / "backups" / name
        files.write_atomically(str(backup), content, durable=True)
        self.backups.append(backup)


def _is_writable(path: Path) -> bool:
    return bool(path.stat().st_mode & 0o222) and os.access(path, os.W_OK)


def _make(change: Change) -> None:
    try:
        if change.link_to:
            os.makedirs(change.path.parent, exist_ok=True)
            os.symlink(change.link_to, change.path)
        else:
            _put(change, change.after)
    except OSError as error:
        raise CommandError(
            f"cannot {change.verb} {change.path}: {error.strerror or error}. Nothing was changed."
        ) from None


def _undo(change: Change) -> None:
    if change.link_to:
        if paths.link_target(str(change.path)) == change.link_to:
            files.remove(str(change.path))
    elif read(change.path) != change.before:
        _put(change, change.before)


def _put(change: Change, content: bytes | None) -> None:
    path = change.target
    if content is None:
        path.unlink(missing_ok=True)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    old = path.stat() if change.is_users and path.exists() else None
    mode = stat.S_IMODE(old.st_mode) if old else change.mode & ~_umask()
    try:
        files.write_atomically(str(path), content, mode, durable=True)
    except OSError as error:
        if not old or error.errno not in _NOT_REPLACEABLE:
            raise
        _overwrite(path, content)
    if old and os.geteuid() == 0 and path.stat().st_ino != old.st_ino:
        os.chown(path, old.st_uid, old.st_gid)


def _overwrite(path: Path, content: bytes) -> None:
    with path.open("r+b") as file:
        file.write(content)
        file.truncate()
        os.fsync(file.fileno())


def _umask() -> int:
    mask = os.umask(0)
    os.umask(mask)
    return mask
