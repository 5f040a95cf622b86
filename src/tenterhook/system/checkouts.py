"""Git's checkouts and worktrees, recognised without running git."""

from tenterhook.system import files, paths


def main_checkout(folder: str) -> str:
    """Return the checkout that a git worktree belongs to, or an empty string for other folders."""
    try:
        named = files.read_text(f"{folder}/.git", 4096).removeprefix("gitdir:").strip()
        record = paths.resolve(paths.join(folder, named))
        # Anyone can write a .git file, so the checkout's own record must point back here.
        back = paths.join(record, files.read_text(f"{record}/gitdir", 4096).strip())
    except OSError:
        return ""
    checkout, found, _ = record.rpartition("/.git/worktrees/")
    return checkout if found and paths.resolve(back) == paths.resolve(f"{folder}/.git") else ""


def is_checkout(folder: str) -> bool:
    """Tell whether a folder is a repository or a worktree; a submodule belongs to its parent."""
    try:
        return "/modules/" not in files.read_text(f"{folder}/.git", 4096)
    except OSError:
        return files.is_folder(f"{folder}/.git")


def checkout_root(folder: str) -> str:
    """Return the top of the checkout or worktree that holds a folder; outside git, the folder."""
    return next(filter(is_checkout, paths.ancestors(folder)), folder)


def repository_root(folder: str) -> str:
    """Return the top of the main checkout that a folder belongs to; outside git, the folder."""
    for above in paths.ancestors(folder):
        if files.status(f"{above}/.git"):
            return main_checkout(above) or above
    return folder
