"""What `install` and `uninstall` share: their flags, and carrying out or showing a plan."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tenterhook.base import system
from tenterhook.cli import output
from tenterhook.cli.errors import CommandError

if TYPE_CHECKING:
    import argparse

    from tenterhook.cli.setup.plan import Plan
    from tenterhook.cli.setup.receipt import Receipt

HOST_TITLES = {"claude-code": "Claude Code", "opencode": "OpenCode"}
_STYLES = {"update": "yellow", "remove": "red"}


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declare the host, the scope and the dry run."""
    parser.add_argument(
        "--host", choices=list(HOST_TITLES), default="claude-code", help="default: claude-code"
    )
    parser.add_argument(
        "--scope",
        choices=["user", "project", "local"],
        default="user",
        help="all your projects (default), this project's shared files, or this project for you",
    )
    parser.add_argument("--dry-run", action="store_true", help="show the changes and make none")


def check_scope(scope: str, project: str) -> None:
    """Refuse the home folder as a project: its `.claude` holds the user's own settings."""
    if (
        scope != "user"
        and system.home()
        and Path(project).resolve() == Path(system.home()).resolve()
    ):
        raise CommandError(
            f"the {scope} scope needs a project, and here that would be your home folder. "
            "Run this in a repository of its own, or leave out --scope."
        )


def carry_out(plan: Plan, receipt: Receipt, dry_run: bool) -> None:
    """Make a plan's changes and list them; in a dry run, show them with their diffs."""
    if plan.changes and not dry_run:
        for change in plan.changes:
            receipt.note_new_folders(change.path)
        plan.apply(then=receipt.save)
        _remove_emptied_folders(plan, receipt)
    for change in plan.changes:
        verb = output.paint(
            f"{'would ' * dry_run}{change.verb:<6}", _STYLES.get(change.verb, "green")
        )
        print(verb, output.short_paths(str(change.path)))
        for line in change.diff().splitlines() if dry_run and change.is_users else ():
            style = {"+": "green", "-": "red"}.get(line[:1], "dim")
            print(output.paint(output.printable(line), style))
    if plan.backups:
        output.print_prose(f"Backups are in {plan.backups[0].parent}")


def _remove_emptied_folders(plan: Plan, receipt: Receipt) -> None:
    removed = [change.path for change in plan.changes if change.verb == "remove"]
    folders = {folder for path in removed for folder in path.parents}
    for folder in sorted(folders, key=lambda it: -len(Path(it).parts)):
        if receipt.created.get(str(folder)) == "folder":
            with suppress(OSError):
                folder.rmdir()
