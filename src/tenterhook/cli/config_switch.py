"""`config enable` and `config disable`, for hooks and for single entries of theirs."""

import re

from tenterhook.base import text
from tenterhook.base.errors import CommandError
from tenterhook.cli import config_edit, config_store, output, workspace
from tenterhook.core.config import DISABLED_VARIABLE, Config
from tenterhook.hooks.table import REGISTRY
from tenterhook.system.request import PROCESS


class Names(list[str]):
    """The hooks' names as an argument's choices. Entries pass here, to be checked later."""

    def __contains__(self, name: object) -> bool:
        hook = REGISTRY.get(str(name).partition(":")[0])
        return hook is not None and (hook.name == name or hook.has_entries)


def check_name(config: Config, name: str) -> None:
    """Raise CommandError unless a name, in lower case, is that of a hook or of an entry."""
    hook_name, colon, entry = name.partition(":")
    hook = REGISTRY.get(hook_name)
    if hook is None or (colon and not hook.has_entries):
        hint = text.suggestion(name, REGISTRY.names())
        raise CommandError(f'no hook is named "{name}".{hint} See `tenterhook list`.')
    if not colon:
        return
    known = [listed.name.lower() for listed in hook.load().list_entries(config)]
    if entry not in known:
        raise CommandError(
            f'{hook.name} has no entry named "{entry}".{text.suggestion(entry, known)} '
            f"See `tenterhook list {hook.name}`."
        )


def switch(config: Config, names: list[str], enable: bool, in_project: bool) -> int:
    """Turn hooks or entries on or off. Returns 1 if another layer keeps one as it was."""
    names = [name.strip().lower() for name in names]
    path = config_store.chosen_file(config, in_project)
    off_by_project = config.project.hook_names("disabled_hooks") if config.project else []
    for name in names:
        # The name of an entry that is gone can still be taken off the list.
        if not (enable and (name in config.disabled or name in off_by_project)):
            check_name(config, name)
        if not (enable or in_project) and re.fullmatch(r".*:project-\d+", name):
            raise CommandError(f"in your config, {name} would count in any project. Add --project.")

    def change(source: str) -> str:
        if enable and any(map(REGISTRY.get, names)):
            source = _spell_out_all(source)
        if enable:
            source = _without_disabled(source, names)
        for name in names:
            if not enable:
                source = config_edit.add(source, "disabled_hooks", name)
            elif name in off_by_project and not in_project:
                source = config_edit.add(source, "enabled_hooks", name)
        return source

    config_store.edit(path, change)
    now = Config(REGISTRY, config.root, PROCESS)
    off_by = {name: now.turned_off_by(name) for name in names}
    for name, source in off_by.items():
        state = f"turned off by {source}" if source else "on"
        if source and name not in now.disabled:
            state += f", with all of {name.partition(':')[0]}"
        output.print_prose(output.unbroken(f"{name} is {state}"))
    if enable and DISABLED_VARIABLE in off_by.values():
        print(f"Take it out of {DISABLED_VARIABLE} to turn it on.")
    workspace.warn_of_problems(now)
    return int(any(bool(source) == enable for source in off_by.values()))


def _spell_out_all(source: str) -> str:
    changed = _without_disabled(source, ["all"])
    if changed != source:
        for name in REGISTRY.names():
            changed = config_edit.add(changed, "disabled_hooks", name)
    return changed


def _without_disabled(source: str, names: list[str]) -> str:
    return config_edit.remove(source, "disabled_hooks", lambda name: name.strip().lower() in names)
