"""`tenterhook list`: every hook, whether it is on, and what it does on each host."""

import argparse

from tenterhook.base import jsonio, text
from tenterhook.cli import manual, output, workspace
from tenterhook.core.config import Config
from tenterhook.core.entries import Listed
from tenterhook.hooks.table import REGISTRY
from tenterhook.hosts.table import HostEntry
from tenterhook.system import terminal

EXAMPLES = """\
  tenterhook list              all hooks, a line each
  tenterhook list ralph-loop   one hook in full, with its options"""

_FIRST_COLUMNS, _COLUMN = 48, 18  # Widths, in characters.


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument(
        "hook", nargs="?", choices=REGISTRY.names(), metavar="HOOK", help="show one"
    )
    workspace.add_host_flag(parser, default=workspace.ALL, takes_all=True)
    output.add_json_flag(parser)


def run(arguments: argparse.Namespace) -> int:
    """Print the hooks."""
    config = workspace.current_context().config
    hosts = workspace.chosen_hosts(arguments.host)
    entries = [
        manual.entry(hook, hosts) for hook in REGISTRY if arguments.hook in (None, hook.name)
    ]
    if arguments.json:
        listed = [_as_json(entry, config) for entry in entries]
        output.print_json({"hooks": listed})
    else:
        _print_hooks(entries, hosts, config)
        _print_entries(config, arguments.hook)
        for entry in entries:
            if entry.name in config.disabled:
                output.print_prose(f"{entry.name} is turned off by {config.disabled[entry.name]}")
        for turned_off in (host.installer().turned_off for host in hosts):
            if turned_off and (sentence := turned_off(config)):
                output.print_prose(sentence)
        if arguments.hook:
            _print_details(entries[0])
    workspace.warn_of_problems(config)
    return 0


def _print_hooks(entries: list[manual.Entry], hosts: list[HostEntry], config: Config) -> None:
    """Give each host a column, or on a narrow terminal all of them one."""
    is_narrow = len(hosts) > 1 and 0 < terminal.columns() < _FIRST_COLUMNS + _COLUMN * len(hosts)
    rows = []
    for entry in entries:
        is_on = entry.name not in config.disabled
        state = output.paint("on", "green") if is_on else output.paint("off", "red")
        roles = [_acting(entry)] if is_narrow else map(_painted, entry.roles.values())
        rows.append([entry.name, state, *roles, entry.summary])
    titles = ["acts in"] if is_narrow else [host.title for host in hosts]
    output.print_table(["hook", "state", *titles, "what it does"], rows)


def _painted(role: str) -> str:
    return role if role == "acts" else output.paint(role, "dim")


def _acting(entry: manual.Entry) -> str:
    acting = [name for name, role in entry.roles.items() if role == "acts"]
    others = [name for name in entry.roles if name not in acting]
    if len(acting) < len(others):
        return ", ".join(acting)
    return f"all but {', '.join(others)}" if others else "all"


def _entries_of(name: str, config: Config) -> list[Listed]:
    hook = REGISTRY.get(name)
    return hook.load().list_entries(config) if hook and hook.has_entries else []


def _print_entries(config: Config, only: str | None) -> None:
    """Print the user's commands and rules; for one hook, its built-in rules too."""
    rows = []
    for hook in [only] if only else REGISTRY.settings.values():
        for entry in _entries_of(hook, config):
            is_off = config.turned_off_by(f"{hook}:{entry.name}")
            state = "off" if is_off else "waits" if entry.inactive else "on"
            remark = f" ({entry.inactive})" if entry.inactive else ""
            painted = output.paint(state, "green" if state == "on" else "red")
            rows.append(
                [text.one_line(f"{hook}:{entry.name}", 80), painted, entry.summary + remark]
            )
    if rows:
        print()
        output.print_table(["entry", "state", "what it does"], rows)


def _as_json(entry: manual.Entry, config: Config) -> jsonio.JsonObject:
    disabled_by = config.disabled.get(entry.name)
    own = [
        {**listed.as_dict(), "enabled": not config.turned_off_by(f"{entry.name}:{listed.name}")}
        for listed in _entries_of(entry.name, config)
    ]
    return {
        "name": entry.name,
        "enabled": disabled_by is None,
        "disabled_by": disabled_by,
        "summary": entry.summary,
        "details": entry.paragraphs,
        "hosts": entry.roles,
        "entries": own,
    }


def _print_details(entry: manual.Entry) -> None:
    for paragraph in entry.paragraphs:
        print()
        output.print_prose(paragraph)
    if entry.options:
        print()
        rows = [
            [name, f"{field.doc} Default: {jsonio.dumps(field.default).decode()}"]
            for name, field in entry.options.items()
        ]
        output.print_table(["option", "meaning"], rows)
