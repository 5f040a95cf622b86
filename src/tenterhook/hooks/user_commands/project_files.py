"""The files of a project, and those that have uncommitted changes. Names start at its root."""

from tenterhook.core.context import Context
from tenterhook.system import checkouts, files, paths, process

MAX_FILES = 200_000

_GIT_SECONDS = 20
_LIST = ("ls-files", "--others", "--exclude-standard")
# Outside git there is no ignore file to say what is generated.
_GENERATED = ("node_modules", "__pycache__", "target", "venv")


def everything(context: Context) -> list[str]:
    """Return the files that git tracks or does not ignore. Outside git, pass over hidden ones."""
    top = context.config.top
    found, pending = list[str](), [""]
    while pending and len(found) <= MAX_FILES:
        folder = pending.pop()
        listed = None
        if not folder or files.exists(f"{top}/{folder}.git"):
            listed = _git(context, f"{top}/{folder}", *_LIST, "--cached")
        if listed is None:
            names = files.list_folder(f"{top}/{folder}")
            listed = [name for name in names if name[0] != "." and name not in _GENERATED]
        for name in dict.fromkeys(listed):
            path = f"{top}/{folder}{name.rstrip('/')}"
            if files.is_file(path):
                found.append(folder + name)
            # Git lists a submodule as one name, and an empty one as `./`.
            elif name != "./" and files.is_folder(path) and not _is_elsewhere(path):
                pending.append(f"{folder}{name.rstrip('/')}/")
    return sorted(found)


def _is_elsewhere(folder: str) -> bool:
    """A link leads to other files, and a worktree holds the work of another session."""
    return bool(paths.link_target(folder) or checkouts.main_checkout(folder))


def uncommitted(top: str, context: Context) -> list[str] | None:
    """Return the files that a commit could take, or None if git cannot tell.

    Those that are not staged count too, since the same command line often stages them.
    """
    staged = _git(context, top, "diff", "--cached", "--name-only", "--relative", "--no-renames")
    others = _git(context, top, *_LIST, "--modified")
    return None if staged is None or others is None else sorted({*staged, *others})


def _git(context: Context, folder: str, *arguments: str) -> list[str] | None:
    if not (git := process.find_program("git", context.request)):
        return None
    job = process.Job(
        argv=[git, "-c", "core.fsmonitor=false", "--no-optional-locks", *arguments, "-z"],
        seconds=_GIT_SECONDS,
        folder=folder,
        limit=files.SOURCE_LIMIT,
        keeps_start=True,
    )
    done = process.run(job, context.request)
    return (
        done.output.decode("utf-8", "surrogateescape").split("\0")[:-1] if done.code == 0 else None
    )
