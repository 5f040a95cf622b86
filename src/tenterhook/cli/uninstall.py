"""`tenterhook uninstall`: take out what `install` put in, and nothing else."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from tenterhook.cli import output, workspace
from tenterhook.cli.setup import claude_code, opencode, program, steps, survey
from tenterhook.cli.setup.plan import Plan
from tenterhook.cli.setup.receipt import Receipt
from tenterhook.hosts.claude_code import settings

if TYPE_CHECKING:
    import argparse

EXAMPLES = """\
  tenterhook uninstall
  tenterhook uninstall --host opencode --scope project --dry-run"""


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    steps.add_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    """Unregister. The program goes with the last registration; config and state stay."""
    project = workspace.current_context().project
    steps.check_scope(arguments.scope, project)
    plan, receipt = Plan(), Receipt()
    if arguments.host == "opencode":
        opencode.plan_removal(plan, receipt, arguments.scope, project)
    else:
        claude_code.plan_removal(plan, receipt, claude_code.Scope(arguments.scope, project))
    was_installed = bool(plan.changes)
    needed_by = [path for path in receipt.registrations if os.path.exists(path)]
    needed_by += [path for path, it in settings.layers(project) if survey.single_hook_entries(it)]
    if was_installed and not needed_by:
        program.plan_removal(plan, receipt)
    steps.carry_out(plan, receipt, arguments.dry_run)
    place = f"{steps.HOST_TITLES[arguments.host]} ({arguments.scope} scope)"
    if not was_installed:
        print(f"tenterhook is not installed for {place}.")
    elif not arguments.dry_run:
        output.print_prose(
            f"Uninstalled from {place}. Your config, the log and the backups were kept."
        )
    if needed_by:
        users = ", ".join(dict.fromkeys(needed_by))
        output.print_note(f"The program stays, as it is still registered in {users}.")
    return 0
