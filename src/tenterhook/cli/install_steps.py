"""What `install` and `uninstall` share: their flags, and carrying out or showing a plan."""

import argparse
from contextlib import AbstractContextManager, nullcontext
from pathlib import PurePath

from tenterhook.base.errors import CommandError
from tenterhook.cli import output, workspace
from tenterhook.hosts.setup.installer import Installer, Target
from tenterhook.hosts.setup.receipt import Receipt
from tenterhook.system import checkouts, files, locks
from tenterhook.system.plan import Plan, real
from tenterhook.system.request import PROCESS

_STYLES = {"update": "yellow", "remove": "red"}


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declare the host, the scope and the dry run."""
    workspace.add_host_flag(parser, takes_all=True)
    parser.add_argument(
        "--scope",
        choices=["user", "project", "local"],
        default="user",
        help="all your projects (default), this project's shared files, or this project for you",
    )
    parser.add_argument("--dry-run", action="store_true", help="show the changes and make none")


def check_scope(scope: str, project: str) -> None:
    """Refuse the home folder as a project: its host folders hold the user's own settings."""
    if scope != "user" and PROCESS.home() and real(project) == real(PROCESS.home()):
        raise CommandError(
            f"the {scope} scope needs a project, and here that would be your home folder. "
            "Run this in a repository of its own, or leave out --scope."
        )


def place(titles: list[str], scope: str) -> str:
    """Return some hosts and a scope, for a sentence."""
    hosts = " and ".join(filter(None, [", ".join(titles[:-1]), titles[-1]]))
    return f"{hosts} ({scope} scope)"


def lock(dry_run: bool) -> AbstractContextManager[None]:
    """Return the lock for planning and changing. It locks the home folder, where the program is."""
    return locks.one_at_a_time(PROCESS.home()) if PROCESS.home() and not dry_run else nullcontext()


def check_links(plan: Plan, target: Target, installer: Installer) -> None:
    """Refuse to write through links that lead out of an untrusted project."""
    config = target.config
    if target.scope != "user" and not config.trusted:
        for root in (config.root, checkouts.repository_root(config.root)):
            plan.keep_inside(root, [PurePath(root, name) for name in installer.project_places])


def make_changes(plan: Plan, receipt: Receipt, *, installing: bool) -> None:
    """Make a plan's changes. If the process is killed, the record still covers what is left."""
    for change in plan.changes:
        receipt.note_new_folders(change.path)
    record = receipt.as_change()
    with locks.uninterrupted():
        if installing:
            plan.apply(first=record)
        else:
            plan.apply(last=record)
        _remove_emptied_folders(plan, receipt)


def print_changes(plan: Plan, dry_run: bool) -> None:
    """List a plan's changes; in a dry run, with their diffs."""
    for change in plan.changes:
        verb = output.paint(
            f"{'would ' * dry_run}{change.verb:<6}", _STYLES.get(change.verb, "green")
        )
        print(verb, output.short_paths(str(change.path)))
        if dry_run and change.is_users:
            for line in change.diff().splitlines():
                print(output.paint(line, {"+": "green", "-": "red"}.get(line[:1], "dim")))
    if plan.backups:
        output.print_prose(f"Backups are in {plan.backups[0].parent}")


def _remove_emptied_folders(plan: Plan, receipt: Receipt) -> None:
    removed = [change.path for change in plan.changes if change.verb == "remove"]
    folders = {folder for path in removed for folder in path.parents}
    for folder in sorted(folders, key=lambda folder: -len(folder.parts)):
        if receipt.created.get(str(folder)) == "folder":
            files.remove_empty_folder(str(folder))
