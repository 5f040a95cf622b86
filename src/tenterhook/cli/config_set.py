"""`config set` and `config unset`: one key of the user's config or the project's."""

import json

from tenterhook.base import text
from tenterhook.base.errors import CommandError
from tenterhook.base.hints import Any, Iterator
from tenterhook.cli import config_edit, config_keys, config_store, config_switch, output, workspace
from tenterhook.cli.config_keys import Key
from tenterhook.core import fields
from tenterhook.core.config import Config
from tenterhook.core.config_file import USER_ONLY
from tenterhook.hooks.table import REGISTRY
from tenterhook.hooks.user_rules import patterns
from tenterhook.system.request import PROCESS


def set_key(config: Config, dotted: str, typed: str, *, in_project: bool, add: bool) -> None:
    """Give a key a value or, with `add`, more items. Then say if that will not apply."""
    key = config_keys.find(dotted)
    if in_project and dotted in USER_ONLY:
        raise CommandError(f"only your own config can set {dotted}. Leave out --project.")
    if add and not isinstance(key.field.default, list | dict):
        raise CommandError(f"{dotted} is not a list, so nothing can be added. Leave out --add.")
    value = config_keys.read_value(key, typed)
    _check_items(config, key, value)
    path = config_store.chosen_file(config, in_project)
    inherited = _inherited(config, key, in_project)
    stored = value

    def change(source: str) -> str:
        nonlocal stored
        under = _section(source, key.hook)
        if add:
            source = _added(source, key, under, value, inherited)
        else:
            source = config_edit.put(source, key.name, value, under)
        stored = config_edit.get(source, key.name, under)
        return source

    config_store.edit(path, change)
    is_entries = isinstance(key.field, fields.ObjectList)
    state = f"has {text.counted(len(stored), 'item')}" if is_entries else f"is {_shown(stored)}"
    output.print_prose(f"{dotted} {state} in {path}")
    now = Config(REGISTRY, config.root, PROCESS)
    for obstacle in _obstacles(now, key, path, in_project):
        output.print_note(obstacle)
    workspace.warn_of_problems(now)


def unset_key(config: Config, dotted: str, *, in_project: bool) -> None:
    """Take a key out of a file, and say what applies in its place."""
    path = config_store.chosen_file(config, in_project)
    key = config_keys.known().get(dotted)
    # A mistyped or misplaced key can be removed too, as that ends the warnings about it.
    parts = dotted.split(".", 2)
    hook, name = parts[1:] if len(parts) == 3 and parts[0] == "hooks" else ("", dotted)

    def change(source: str) -> str:
        if dotted == "hooks":
            return source
        return config_edit.drop(source, name, _section(source, hook))

    if config_store.edit(path, change):
        output.print_prose(f"{dotted} was removed from {path}")
    elif in_project and dotted in USER_ONLY:
        raise CommandError(f"only your own config can set {dotted}. Leave out --project.")
    else:
        output.print_prose(f"{config_keys.find(dotted).dotted} is not set in {path}")
    now = Config(REGISTRY, config.root, PROCESS)
    if key and key.hook:
        value, source = _in_force(now, key)
        origin = f"from {source}" if source else "the default"
        output.print_prose(f"It is now {text.shorten(_shown(value), 200)}, {origin}.")
    workspace.warn_of_problems(now)


def _check_items(config: Config, key: Key, value: Any) -> None:  # noqa: ANN401
    """Check what a field's type cannot: the names of hooks, folders, and patterns."""
    if key.dotted in ("disabled_hooks", "enabled_hooks"):
        for name in {name.strip().lower() for name in value} - {"all"}:
            config_switch.check_name(config, name)
    elif key.dotted == "trusted_projects":
        for folder in value:
            if not PROCESS.expand_home(folder).startswith("/"):
                raise CommandError(
                    f'"{folder}" does not start with / or ~/. Nothing was changed; '
                    "give its whole path, or use `tenterhook config trust`."
                )
    elif key.dotted == "rules":
        for index, rule in enumerate(value):
            try:
                patterns.compile_checked(rule.get("matches", ""))
            except ValueError as error:
                raise CommandError(
                    f"rules[{index}].matches is not a valid pattern ({error}). Nothing was changed."
                ) from None


def _section(source: str, hook: str) -> list[str]:
    """Return the keys that lead to a hook's options, spelled as the file spells them."""
    if not hook:
        return []
    sections = config_edit.get(source, "hooks")
    names = list(sections) if isinstance(sections, dict) else []
    return ["hooks", next((name for name in names[::-1] if name.strip().lower() == hook), hook)]


def _inherited(config: Config, key: Key, in_project: bool) -> Any:  # noqa: ANN401
    """Return the value that a file would override by setting a key."""
    if not (key.hook and in_project and config.user):
        return key.field.default
    options = config.user.options(key.hook, {key.name: key.field}, is_part=True)
    return options.get(key.name, key.field.default)


def _added(source: str, key: Key, under: list[str], more: Any, inherited: Any) -> str:  # noqa: ANN401
    if config_edit.get(source, key.name, under) is None:
        # An option replaces that of the layer below, so it starts as a copy.
        if isinstance(more, dict):
            return config_edit.put(source, key.name, inherited | more, under)
        items = [*inherited, *(item for item in more if item not in inherited)]
        return config_edit.put(source, key.name, items, under)
    for item in more:
        if isinstance(more, dict):
            source = config_edit.put(source, item, more[item], [*under, key.name])
        else:
            source = config_edit.add(source, key.name, item, under)
    return source


def _obstacles(config: Config, key: Key, path: str, in_project: bool) -> Iterator[str]:
    """Yield the reasons why what a file sets does not apply here."""
    if key.hook:
        value, source = _in_force(config, key)
        if source != path:
            # The reason for a project's ignored setting is among the config's problems.
            is_overridden = source and not (config.user and source == config.user.path)
            cause = f"{source} overrides it" if is_overridden else "it is ignored"
            yield f"It does not apply here: {cause}, and the value is {_shown(value)}."
    elif key.name == "commands" and in_project and not config.commands_trusted:
        yield "The project's commands wait until you run `tenterhook config trust`."
    hook = key.hook or REGISTRY.settings.get(key.name, "")
    if hook in config.disabled:
        yield f"It does not apply here: {hook} is turned off by {config.disabled[hook]}."


def _in_force(config: Config, key: Key) -> tuple[object, str]:
    """Return an option's value, and what set it, if anything."""
    hook = REGISTRY.get(key.hook)
    chosen = config.chosen(hook) if hook else {}
    return chosen.get(key.name, (key.field.default, ""))


def _shown(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
