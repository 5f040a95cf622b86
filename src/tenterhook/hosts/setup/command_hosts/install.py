"""Registering hooks, slash commands and the MCP server in one scope, and taking them out."""

from functools import partial
from pathlib import PurePath

from tenterhook.base import jsonio
from tenterhook.base.errors import CommandError
from tenterhook.base.jsonio import JsonObject
from tenterhook.hooks.commands import COMMANDS
from tenterhook.hosts.setup import hook_lists, slash_commands
from tenterhook.hosts.setup.command_hosts import entries
from tenterhook.hosts.setup.command_hosts.layout import SERVER, Layout, Setting
from tenterhook.hosts.setup.installer import Target
from tenterhook.hosts.setup.receipt import Receipt
from tenterhook.hosts.setup.settings_file import SettingsFile, find
from tenterhook.system import paths
from tenterhook.system.plan import Plan, exists, read, real
from tenterhook.system.request import Request


def scope_of(target: Target) -> str:
    """Return the scope whose files a target uses."""
    return "user" if target.scope == "user" else "project"


def mentions_us(path: PurePath) -> bool:
    """Tell whether a file may hold an entry of ours. If not, its faults are not our concern."""
    return b"tenterhook" in (read(path) or b"")


def plan_install(layout: Layout, plan: Plan, receipt: Receipt, target: Target) -> None:
    """Plan the registration."""
    scope, request = scope_of(target), target.config.request
    places, earlier = layout.places(scope, target.config), {change.path for change in plan.changes}
    opened = {path: layout.read(path) for path in (places.hooks, places.settings)}
    for file in opened.values():
        server = find(file.content, layout.servers_key, SERVER)
        has_server = entries.is_our_server(layout, server, request)
        if not (has_server or entries.ours_in(layout, file.content)):
            receipt.originals.pop(str(file.path), None)
            receipt.remember(file)
    hooks, settings = opened[places.hooks], opened[places.settings]
    for key, value in layout.own_file_header:
        hooks.content.setdefault(key, value)
    set_hooks(layout, hooks, entries.hook_entries(layout, scope), {})
    is_ours = _add_server(layout, plan, settings, scope, request)
    if target.recommended:
        advised = layout.recommended(target.config)
        _remove_settings(settings, receipt, but=advised)
        for setting in advised:
            if is_ours or setting.keys[:2] != (layout.servers_key, SERVER):
                _add_setting(settings, receipt, setting)
    for file in opened.values():
        # The user's settings can come to hold keys.
        plan.write(file.path, file.render(), 0o600 if scope == "user" else 0o644)
    receipt.registrations[str(places.hooks)] = layout.name
    receipt.command_files[str(places.hooks)] = str(places.commands / layout.command_files[0])
    wanted = {command.name: layout.command_texts(command) for command in COMMANDS}
    slash_commands.plan_files(plan, places.commands, layout.command_files, wanted)
    if target.scope == "local":
        changed = [change.path for change in plan.changes if change.path not in earlier]
        _keep_local(layout, plan, changed, target)


def set_hooks(
    layout: Layout, file: SettingsFile, ours: hook_lists.Entries, original: JsonObject
) -> None:
    """Make some entries our only ones in a file."""
    is_ours = partial(entries.is_ours, layout)
    hook_lists.replace(file, ours, original, is_ours, keep_positions=layout.keeps_positions)


def _add_server(
    layout: Layout, plan: Plan, file: SettingsFile, scope: str, request: Request
) -> bool:
    """Add or renew our server, and tell whether the one of that name is now ours."""
    servers = file.at(layout.servers_key)
    if SERVER in servers and not entries.is_our_server(layout, servers[SERVER], request):
        if not entries.server_program(layout, servers[SERVER], request):
            plan.notes.append(f"{file.path} has another MCP server named {SERVER}, which was left.")
        return False
    ours = layout.server(entries.server_argv(layout, scope, request))
    # What the user has set beside the command stays.
    servers[SERVER] = (
        ours | servers.get(SERVER, {}) | {key: ours[key] for key in ("command", "args")}
    )
    return True


def _add_setting(file: SettingsFile, receipt: Receipt, setting: Setting) -> None:
    if find(file.content, *setting.keys) is None:
        file.at(*setting.keys[:-1])[setting.keys[-1]] = setting.value
        added = receipt.extras.setdefault(str(file.path), {}).setdefault("settings", [])
        added.append({"keys": setting.keys, "value": setting.value})


def _keep_local(layout: Layout, plan: Plan, changed: list[PurePath], target: Target) -> None:
    """The host has no files for one person's use of a project, so they must stay out of git."""
    if shared := target.first_in_git(changed):
        raise CommandError(
            f"{layout.program.title} has no local settings, and {shared} is in git. "
            "Nothing was changed; use the project or the user scope."
        )
    if names := ", ".join(paths.relative(str(path), target.config.root) for path in changed):
        plan.notes.append(f"To keep them out of git, add {names} to .git/info/exclude.")


def plan_removal(layout: Layout, plan: Plan, receipt: Receipt, target: Target) -> None:
    """Plan to take out what is ours and nothing else."""
    places = layout.places(scope_of(target), target.config)
    both = dict.fromkeys((places.hooks, places.settings))
    if target.spares_shared(plan, filter(mentions_us, both)):
        return
    for path in both:
        if not (mentions_us(path) or str(path) in receipt.extras):
            continue
        file = layout.read(path)
        original = file.parse(receipt.original(file))
        if path == places.hooks:
            set_hooks(layout, file, {}, original)
        if path == places.settings:
            _remove_settings(file, receipt, but=[])
            _remove_server(layout, file, original, target.config.request)
        if layout.own_file_header and file.content == dict(layout.own_file_header):
            receipt.originals.pop(str(path), None)
            plan.write(path, None)
        elif file.content != file.as_read:
            receipt.plan_restoring(plan, file)
    receipt.registrations.pop(str(places.hooks), None)
    receipt.command_files.pop(str(places.hooks), None)
    # People link their hosts to one folder of skills.
    in_use = [real(name) for user, name in receipt.command_files.items() if exists(PurePath(user))]
    if own := tuple(
        name for name in layout.command_files if real(places.commands / name) not in in_use
    ):
        slash_commands.plan_files(plan, places.commands, own, {})


def _remove_settings(file: SettingsFile, receipt: Receipt, *, but: list[Setting]) -> None:
    """Take out what `--recommended` has set and the user has not changed since."""
    original = file.parse(receipt.original(file))
    for added in jsonio.get_objects(receipt.extras.pop(str(file.path), {}), "settings"):
        *above, key = added["keys"]
        if find(file.content, *above, key) != added["value"]:
            continue
        if any((kept.keys, kept.value) == ((*above, key), added["value"]) for kept in but):
            receipt.extras.setdefault(str(file.path), {}).setdefault("settings", []).append(added)
        else:
            del file.at(*above)[key]
            file.drop_if_empty(*above, unless_in=original)


def _remove_server(
    layout: Layout, file: SettingsFile, original: JsonObject, request: Request
) -> None:
    if entries.is_our_server(layout, find(file.content, layout.servers_key, SERVER), request):
        del file.at(layout.servers_key)[SERVER]
        file.drop_if_empty(layout.servers_key, unless_in=original)
