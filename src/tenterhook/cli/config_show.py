"""`tenterhook config` with no action: the settings in force, and where each comes from."""

import json

from tenterhook.base import text
from tenterhook.base.hints import Iterator
from tenterhook.cli import config_store, manual, output, workspace
from tenterhook.core.config import Config, user_config_path
from tenterhook.core.config_file import SETTINGS
from tenterhook.hooks.table import REGISTRY
from tenterhook.system import terminal
from tenterhook.system.request import PROCESS

_BESIDE_VALUE = 52  # The columns that keys and sources take.


def show(config: Config, as_json: bool) -> None:
    """Print each value with its source, and then the commands and rules."""
    values: dict[str, tuple[object, str]] = {}
    given, user_file = config.user.settings if config.user else {}, user_config_path(PROCESS)
    for name, field in SETTINGS.items():
        values[name] = (given[name], user_file) if name in given else (field.default, "default")
    sources = ", ".join(dict.fromkeys(config.disabled.values()))
    values["disabled_hooks"] = list(config.disabled), sources or "default"
    layers = [file for file in (config.user, config.project) if file]
    for key in REGISTRY.settings:
        having = [file for file in layers if key in file.lists]
        if as_json or not having:
            items = [item for file in having for item in file.lists[key]]
            values[key] = items, ", ".join(file.path for file in having) or "default"
    entries = list(_entries(config))
    for hook in REGISTRY:
        chosen = config.chosen(hook)
        for name, field in manual.entry(hook).options.items():
            values[f"hooks.{hook.name}.{name}"] = chosen.get(name, (field.default, "default"))
    if as_json:
        listed = {
            key: {"value": value, "source": source} for key, (value, source) in values.items()
        }
        place = {"project": config.root, "trusted": config.trusted}
        problems = workspace.problems(config)
        output.print_json({**place, "values": listed, "entries": entries, "problems": problems})
        return
    output.print_prose(user_file, "Your config: ")
    trust = "trusted" if config.trusted else "not trusted"
    output.print_prose(f"{config.root} ({trust})", "Project:     ")
    print()
    output.print_table(["key", "source", "value"], list(_rows(values, config)))
    if entries:
        print()
        rows = [_entry_row(entry, config) for entry in entries]
        output.print_table(["command or rule", "source", "what it does"], rows)
    workspace.warn_of_problems(config)


def _rows(values: dict[str, tuple[object, str]], config: Config) -> Iterator[list[str]]:
    """Yield a row per value. On a terminal they are grouped by hook, and long defaults are cut."""
    heading = ""
    for key, (value, source) in values.items():
        shown = json.dumps(value, ensure_ascii=False)
        if not terminal.columns():
            yield [key, source, shown]
            continue
        group, _, name = key.rpartition(".")
        if group != heading:
            heading = group
            yield [output.paint(group.removeprefix("hooks."), "bold"), "", ""]
        name = f"  {name}" if group else name
        if source == "default":
            room = max(terminal.columns() - _BESIDE_VALUE, 20)
            yield [name, output.paint(source, "dim"), text.shorten(shown, room)]
        else:
            yield [name, _short_source(source, config), shown]


def _entries(config: Config) -> Iterator[dict[str, str]]:
    for hook in REGISTRY:
        for listed in hook.load().list_entries(config) if hook.setting else ():
            name = f"{hook.name}:{listed.name}"
            yield {**listed.as_dict(), "name": name, "disabled_by": config.turned_off_by(name)}


def _entry_row(entry: dict[str, str], config: Config) -> list[str]:
    state = "turned off" if entry["disabled_by"] else entry["inactive"]
    source = _short_source(entry["source"], config) if terminal.columns() else entry["source"]
    summary = f"[{state}] {entry['summary']}" if state else entry["summary"]
    return [text.one_line(entry["name"], 80), source, summary]


def _short_source(source: str, config: Config) -> str:
    place = source.replace(user_config_path(PROCESS), "yours") if config.user else source
    return output.paint(place.replace(config_store.project_file(config), "project"), "cyan")
