"""`tenterhook config`: its arguments, and the config's schema. Each action has its own module."""

import argparse

from tenterhook.base.jsonio import JsonObject
from tenterhook.cli import (
    config_keys,
    config_set,
    config_show,
    config_switch,
    config_trust,
    manual,
    output,
    workspace,
)
from tenterhook.core.fields import object_schema
from tenterhook.hooks.table import REGISTRY
from tenterhook.system.plan import real

EXAMPLES = """\
  tenterhook config                                each value and where it comes from
  tenterhook config set hooks.ralph-loop.max_iterations 20
  tenterhook config set --add hooks.ralph-loop.verify_commands 'make test'
  tenterhook config unset hooks.ralph-loop.max_iterations
  tenterhook config disable think-mode             for you, in every project
  tenterhook config disable --project think-mode   in this project's .tenterhook.json
  tenterhook config disable user-commands:format   one command or rule
  tenterhook config trust                          let this project's config set anything
  tenterhook config schema                         JSON Schema, for your editor"""


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    output.add_json_flag(parser)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")

    def changing(name: str, summary: str) -> argparse.ArgumentParser:
        action = actions.add_parser(name, help=summary)
        action.add_argument("--project", action="store_true", help="change the project's config")
        return action

    setting = changing("set", "give a key a value")
    for action in (setting, changing("unset", "remove a key")):
        action.add_argument("key", metavar="KEY", help="such as hooks.ralph-loop.max_iterations")
    setting.add_argument("value", metavar="VALUE", help="JSON, or plain text for a string")
    setting.add_argument("--add", action="store_true", help="add to a list, keeping its items")
    for name, state in (("enable", "on"), ("disable", "off")):
        changing(name, f"turn hooks, or single commands and rules, {state}").add_argument(
            "hooks",
            nargs="+",
            choices=config_switch.Names(REGISTRY.names()),
            metavar="HOOK",
            help="a hook, or one entry as HOOK:NAME",
        )
    for name, summary in (
        ("trust", "let a project's config set anything, and run the commands that it has now"),
        ("untrust", "undo that"),
    ):
        action = actions.add_parser(name, help=summary)
        action.add_argument("folder", nargs="?", help="default: the current project")
    actions.add_parser("schema", help="print the config's JSON Schema")


def run(arguments: argparse.Namespace) -> int:
    """Carry out the action, or show the settings."""
    config, action = workspace.current_context().config, arguments.action
    if action in ("enable", "disable"):
        return config_switch.switch(config, arguments.hooks, action == "enable", arguments.project)
    if action == "set":
        config_set.set_key(
            config, arguments.key, arguments.value, in_project=arguments.project, add=arguments.add
        )
    elif action == "unset":
        config_set.unset_key(config, arguments.key, in_project=arguments.project)
    elif action in ("trust", "untrust"):
        change = config_trust.trust if action == "trust" else config_trust.untrust
        change(str(real(arguments.folder or config.top)))
    elif action == "schema":
        output.print_json(schema())
    else:
        config_show.show(config, arguments.json)
    return 0


def schema() -> JsonObject:
    """Return the JSON Schema of a config file."""
    top = object_schema(config_keys.top_level())
    with_entries = "|".join(hook.name for hook in REGISTRY if hook.has_entries)
    entry_name = {"type": "string", "pattern": f"^({with_entries}):."}
    for key in ("disabled_hooks", "enabled_hooks"):
        names = [{"enum": [*REGISTRY.names(), "all"]}, entry_name]
        top["properties"][key]["items"] = {"anyOf": names}
    hooks = {
        entry.name: {"description": entry.summary, **object_schema(entry.options)}
        for entry in map(manual.entry, REGISTRY)
    }
    top["properties"]["hooks"] = {**object_schema({}), "properties": hooks}
    top["properties"]["$schema"] = {"type": "string"}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "tenterhook", **top}
