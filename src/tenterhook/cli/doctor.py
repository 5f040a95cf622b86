"""`tenterhook doctor`: is everything alive, and if not, what to do."""

import argparse
from collections import Counter

from tenterhook.base import text
from tenterhook.base.hints import Iterator
from tenterhook.cli import log_file, manual, output, workspace
from tenterhook.cli.knowledge_base import project_config
from tenterhook.cli.knowledge_base.databases import ProjectDatabases
from tenterhook.core.config import Config
from tenterhook.core.context import Context
from tenterhook.forge import health, locations
from tenterhook.hooks.table import REGISTRY
from tenterhook.hosts.setup.findings import BROKEN, OK, WARNING, Finding, broken, ok, warning
from tenterhook.hosts.table import DEFAULT
from tenterhook.system import files

EXAMPLES = """\
  tenterhook doctor          run it in your project; it exits 1 when something is broken
  tenterhook doctor --json"""

_RECENT_DAYS = 7
_STYLES = {OK: "green", WARNING: "yellow", BROKEN: "red"}


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    workspace.add_host_flag(parser, default=workspace.ALL, takes_all=True)
    output.add_json_flag(parser)


def run(arguments: argparse.Namespace) -> int:
    """Run every check and print the findings."""
    context = workspace.current_context()
    hosts = workspace.chosen_hosts(arguments.host)
    installers = [host.installer() for host in hosts]
    checks = (installer.check(context.config) for installer in installers)
    findings = list(dict.fromkeys(found for check in checks for found in check))
    if not findings:
        flags = ["" if hosts[0] is DEFAULT else f" --host {hosts[0].name}"]
        flags += [" --host all"] * (len(hosts) > 1)
        fix = f"Run {', or '.join(f'`tenterhook install{flag}`' for flag in flags)}."
        wanted = "any host" if hosts[1:] else hosts[0].title
        findings.append(broken(f"tenterhook is not registered with {wanted}.", fix))
    others = (each.other_hooks(context.config) for each in installers if each.other_hooks)
    findings += dict.fromkeys(found for check in others for found in check)
    findings += [*_config(context.config), _state(context), *_databases(), *_faults(context)]
    is_broken = any(finding.level == BROKEN for finding in findings)
    if arguments.json:
        listed = [finding.as_dict() for finding in findings]
        output.print_json({"healthy": not is_broken, "findings": listed})
        return int(is_broken)
    for finding in findings:
        label = output.paint(f"{finding.level:<8}", _STYLES[finding.level])
        output.print_prose(output.unbroken(finding.what), label)
        if finding.fix:
            output.print_prose(output.unbroken(finding.fix), " " * 8)
    return int(is_broken)


def _config(config: Config) -> Iterator[Finding]:
    problems = workspace.problems(config)
    for message in problems:
        yield broken(message, "Correct or remove it; `tenterhook config` shows what applies.")
    for field in (field for hook in REGISTRY for field in manual.entry(hook).options.values()):
        given = field.env and config.request.getenv(field.env)
        if given and not field.accepts(field.from_environment(given)):
            yield warning(f"{field.env} is ignored.", f"Set it to {field.expected()}.")
    total = len(REGISTRY.names())
    active = sum(name not in config.disabled for name in REGISTRY.names())
    if not active:
        yield warning("Every hook is turned off.", "`tenterhook list` shows by what.")
    elif not problems:
        yield ok(f"The config is valid, and {active} of {total} hooks are on.")


def _state(context: Context) -> Finding:
    folder = context.state_folder
    fix = "Make it writable, or set TENTERHOOK_STATE_DIR to another folder."
    if not folder:
        return broken("There is no state folder.", "Set HOME or TENTERHOOK_STATE_DIR.")
    try:
        files.try_writing_in(folder)
    except OSError as error:
        return broken(f"State cannot be saved in {folder} ({error.strerror}).", fix)
    return ok(f"State and the log are kept in {folder}.")


def _databases() -> Iterator[Finding]:
    config = project_config.current_config()
    databases = ProjectDatabases(config)
    if config.shared(locations.Options).tracking_db and not databases.tracking.exists():
        what = f"The config names {databases.tracking.path}, which does not exist."
        yield warning(what, "Correct tracking_db, or create it with `mk refute`.")
    for is_healthy, verdict in health.check(databases):
        fix = "Close what holds it, restore it from a backup, or set its path in the config."
        yield ok(verdict) if is_healthy else broken(verdict, fix)


def _faults(context: Context) -> Iterator[Finding]:
    calls = log_file.read_calls(_RECENT_DAYS * 86_400)
    faults = Counter((hook.name, hook.fault) for call in calls for hook in call.hooks if hook.fault)
    for (name, fault), count in faults.most_common(10):
        what = f"{name} failed {text.counted(count, 'time')} in {_RECENT_DAYS} days: {fault}."
        fix = (
            f"See `tenterhook log --hook {name}`; `tenterhook config disable {name}` turns it off."
        )
        yield warning(what, fix)
    if context.config.log and not faults:
        yield ok(f"No faults in the {len(calls)} calls logged in the last {_RECENT_DAYS} days.")
