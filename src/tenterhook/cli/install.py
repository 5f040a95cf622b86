"""`tenterhook install`: put the program in place and register it with a host."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tenterhook.cli import output, workspace
from tenterhook.cli.setup import claude_code, opencode, program, steps, survey
from tenterhook.cli.setup.plan import Plan
from tenterhook.cli.setup.receipt import Receipt
from tenterhook.hosts.claude_code import requirements, settings

if TYPE_CHECKING:
    import argparse

    from tenterhook.core.config import Config

EXAMPLES = """\
  tenterhook install --recommended     Claude Code, in all your projects
  tenterhook install --scope project   in files that you can commit
  tenterhook install --host opencode
  tenterhook install --dry-run         show the diff first"""


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    steps.add_flags(parser)
    parser.add_argument(
        "--recommended",
        action="store_true",
        help="also make the host settings that hooks need, and allow the two Markdown tools",
    )


def run(arguments: argparse.Namespace) -> int:
    """Install, then say what still stands in the hooks' way."""
    config = workspace.current_context().config
    steps.check_scope(arguments.scope, config.root)
    plan, receipt = Plan(), Receipt()
    program.plan_install(plan, receipt)
    if arguments.host == "opencode":
        opencode.plan_install(plan, receipt, arguments.scope, config.root)
    else:
        needed = {it.variable: it.value for it in requirements.unmet(config, in_any_shell=True)}
        scope = claude_code.Scope(arguments.scope, config.root)
        claude_code.plan_install(plan, receipt, scope, needed if arguments.recommended else None)
    steps.carry_out(plan, receipt, arguments.dry_run)
    host = steps.HOST_TITLES[arguments.host]
    if not plan.changes:
        print(f"tenterhook is already installed for {host} ({arguments.scope} scope).")
    elif not arguments.dry_run:
        print(f"Installed for {host} ({arguments.scope} scope). It takes effect in new sessions.")
    for note in plan.notes:
        output.print_note(note)
    for finding in _obstacles(config, arguments):
        output.print_note(f"{finding.what} {finding.fix}")
    return 0


def _obstacles(config: Config, arguments: argparse.Namespace) -> list[survey.Finding]:
    if arguments.host == "opencode":
        return list(survey.opencode_conflicts(config.root))
    conflicts = list(survey.conflicts(settings.layers(config.root)))
    conflicts += survey.out_of_reach(arguments.scope, config.root)
    if arguments.recommended and arguments.dry_run:
        return conflicts
    return [*conflicts, *survey.held_back(config, arguments.scope)]
