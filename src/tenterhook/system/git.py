"""Asking git about a work tree, in such a way that a repository's config runs no code."""

from tenterhook.system import files, paths, process
from tenterhook.system.request import Request

_SECONDS = 0.8
_NO_CODE = ("-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null")
_NO_FILTER = ("clean=", "process=", "required=false")
# In a partial clone a missing object is fetched, through a program that the config can name.
_VARIABLES = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
# A submodule has a config of its own.
_STATUS = ("status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all")


class NoAnswerError(Exception):
    """Git is missing or too slow, or cannot be asked safely."""


def changes(
    folder: str, pathspecs: list[str], request: Request, *, untracked: bool
) -> list[tuple[str, str]]:
    """Return git's two letters of status and the path of each file that differs.

    There are none where git refuses the folder or the paths, as it would refuse the command.
    """
    tops = (above for above in paths.ancestors(paths.resolve(folder)) if _has_git(above))
    if not (files.is_folder(folder) and (top := next(tops, ""))):
        return []
    settings = [f"{name}.{off}" for name in _filters(folder, request) for off in _NO_FILTER]
    arguments = [word for setting in settings for word in ("-c", setting)]
    arguments += [*_STATUS, "-unormal" if untracked else "-uno", "--", *pathspecs]
    rows = _git(arguments, folder, request).stdout.split("\0")[:-1]
    return [(row[:2], paths.join(top, row[3:])) for row in rows]


def is_commit(name: str, folder: str, request: Request) -> bool:
    """Tell whether a name is that of a branch, a tag or a commit."""
    return _git(["rev-parse", "--verify", "--quiet", name], folder, request).code == 0


def tracked(folder: str, names: list[str], request: Request) -> list[str]:
    """Return those of some files in a folder that git tracks; none if it cannot be asked."""
    try:
        listed = _git(["ls-files", "-z", "--", *names], folder, request) if names else None
    except NoAnswerError:
        return []
    return listed.stdout.split("\0")[:-1] if listed else []


def unchanged_blobs(folder: str, pathspec: str, request: Request) -> dict[str, str]:
    """Return the id of each file that the index has as it stands, by its path from a folder."""
    try:
        differing = changes(folder, [pathspec], request, untracked=False)
        changed = {path for letters, path in differing if letters[1] != " "}
        # Any tag but H marks a file whose changes git does not look at.
        listed = _git(["ls-files", "-z", "-v", "--stage", "--", pathspec], folder, request)
    except NoAnswerError:
        return {}
    rows = (row.partition("\t") for row in listed.stdout.split("\0") if row.startswith("H 100"))
    return {name: about.split()[2] for about, _, name in rows if f"{folder}/{name}" not in changed}


def read_blobs(folder: str, ids: list[str], request: Request) -> dict[str, bytes]:
    """Return the content of each blob that git can give."""
    try:
        batch = _git(["cat-file", "--batch"], folder, request, "\n".join([*ids, ""])).output
    except NoAnswerError:
        return {}
    return split_batch(batch)


def split_batch(batch: bytes) -> dict[str, bytes]:
    """Return the objects in the output of `git cat-file --batch`, by id."""
    found, at = {}, 0
    while (start := batch.find(b"\n", at) + 1) > 0:
        name, *_, size = batch[at:start].decode().split()
        at = start + int(size) + 1 if size.isdigit() else start
        if start < at <= len(batch):
            found[name] = batch[start : at - 1]
    return found


def _has_git(folder: str) -> bool:
    return files.exists(f"{folder}/.git")


def _filters(folder: str, request: Request) -> set[str]:
    """Return the config's filters, which git would run on each file whose time has changed."""
    listed = _git(["config", "-z", "--name-only", "--get-regexp", r"^filter\."], folder, request)
    keys = listed.output.decode("utf-8", "surrogateescape").split("\0")
    if any("=" in key for key in keys):
        raise NoAnswerError  # `-c` cannot name it.
    return {key.rpartition(".")[0] for key in keys if key}


def _git(arguments: list[str], folder: str, request: Request, stdin: str = "") -> process.Finished:
    job = process.Job(
        argv=[process.find_program("git", request), *_NO_CODE, *arguments],
        seconds=_SECONDS,
        folder=folder,
        stdin=stdin.encode(),
        variables=_VARIABLES,
        limit=files.SOURCE_LIMIT,
        keeps_start=True,
    )
    try:
        finished = process.run(job, request)
    except OSError as error:
        raise NoAnswerError from error
    if finished.code is None or len(finished.output) >= job.limit:
        raise NoAnswerError
    return finished
