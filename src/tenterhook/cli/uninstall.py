"""`tenterhook uninstall`: take out what `install` put in, and nothing else."""

import argparse

from tenterhook.cli import install_steps, output, workspace
from tenterhook.core.config import Config
from tenterhook.hosts.setup import program
from tenterhook.hosts.setup.installer import Target
from tenterhook.hosts.setup.receipt import Receipt
from tenterhook.hosts.table import HOSTS, HostEntry
from tenterhook.system import files
from tenterhook.system.plan import Plan

EXAMPLES = f"""\
  tenterhook uninstall
  tenterhook uninstall --host {list(HOSTS)[1]} --scope project --dry-run
  tenterhook uninstall --host all"""


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    install_steps.add_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    """Unregister. The program goes with the last registration; config and state stay."""
    context = workspace.current_context()
    hosts = workspace.chosen_hosts(arguments.host)
    target = Target(config=context.config, scope=arguments.scope)
    install_steps.check_scope(arguments.scope, context.project)
    with install_steps.lock(arguments.dry_run):
        plan, receipt = Plan(context.state_folder), Receipt(context.state_folder)
        removed = [host.title for host in hosts if _plan_removal(host, plan, receipt, target)]
        needed_by = _still_registered(receipt, context.config)
        if removed and not needed_by:
            program.plan_removal(plan, receipt)
        if removed and not arguments.dry_run:
            install_steps.make_changes(plan, receipt, installing=False)
    install_steps.print_changes(plan, arguments.dry_run)
    named = "any host" if hosts[1:] else hosts[0].title
    place = install_steps.place(removed or [named], arguments.scope)
    if not removed:
        print(f"tenterhook is not installed for {place}.")
    elif not arguments.dry_run:
        output.print_prose(
            f"Uninstalled from {place}. Your config, the log and the backups were kept."
        )
    for note in plan.notes:
        output.print_note(note)
    if needed_by:
        users = ", ".join(dict.fromkeys(needed_by))
        output.print_note(f"The program stays, as it is still registered in {users}.")
    return 0


def _plan_removal(host: HostEntry, plan: Plan, receipt: Receipt, target: Target) -> bool:
    """Plan one host's part, and tell whether we were installed for it."""
    installer, planned, recorded = host.installer(), len(plan.changes), len(receipt.registrations)
    installer.plan_removal(plan, receipt, target)
    install_steps.check_links(plan, target, installer)
    # A command that was killed may have left only the record and the program.
    return len(plan.changes) > planned or len(receipt.registrations) < recorded


def _still_registered(receipt: Receipt, config: Config) -> list[str]:
    """Return the files that will still call the program."""
    found = [path for path in receipt.registrations if files.exists(path)]
    for host in HOSTS.values():
        if own_entries := host.installer().own_entries:
            found += own_entries(config)
    return found
