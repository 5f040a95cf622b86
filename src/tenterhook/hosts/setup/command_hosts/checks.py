"""Finding our registrations with such a host, and running what they name."""

from tenterhook.base.errors import CommandError
from tenterhook.base.hints import Iterator
from tenterhook.base.jsonio import JsonObject
from tenterhook.core.config import Config
from tenterhook.hooks.commands import COMMANDS
from tenterhook.hosts.setup import hook_lists, trial
from tenterhook.hosts.setup.command_hosts import entries, install
from tenterhook.hosts.setup.command_hosts.layout import SERVER, Layout
from tenterhook.hosts.setup.findings import Finding, broken, warning
from tenterhook.hosts.setup.installer import Target
from tenterhook.hosts.setup.settings_file import SettingsFile, find
from tenterhook.system.plan import exists, real


def registered(layout: Layout, config: Config) -> list[str]:
    """Return the scopes whose hooks call us."""
    return [
        scope
        for scope in _scopes(layout, config)
        if entries.ours_in(layout, _hooks(layout, scope, config))
    ]


def obstacles(layout: Layout, target: Target) -> Iterator[Finding]:
    """Yield what stands in the way of a new registration."""
    scope, config = install.scope_of(target), target.config
    yield from _conflicts(layout, {scope, *registered(layout, config)}, config)
    yield from layout.obstacles(scope, config)
    if not (target.recommended and target.dry_run):
        yield from layout.limits(target.scope, config)


def own_entries(layout: Layout, config: Config) -> list[str]:
    """Return the files in which the user calls our program in a way of their own."""
    return [
        str(layout.places(scope, config).hooks)
        for scope in _scopes(layout, config)
        if _own_entries(layout, _hooks(layout, scope, config))
    ]


def check(layout: Layout, config: Config) -> Iterator[Finding]:
    """Yield the findings for the host; nothing if we are not registered with it."""
    found = []
    for scope in _scopes(layout, config):
        try:
            path = layout.places(scope, config).hooks
            if not install.mentions_us(path):
                continue
            file = layout.read(path)
            for named in _programs(_own_entries(layout, file.content), config):
                place, fix = f"{layout.program.title}, your own entry in {path}", "Correct it."
                yield trial.try_program(layout.name, named, scope, config, place=place, fix=fix)
            if entries.ours_in(layout, file.content):
                found.append(scope)
                yield from _check_scope(layout, scope, file, config)
                yield from layout.obstacles(scope, config)
        except (CommandError, OSError) as error:
            yield broken(str(error).partition(" Nothing was")[0], "Correct that file.")
    yield from _conflicts(layout, set(found), config)
    if found:
        yield layout.program.check(layout.program.installed(config), layout.name)
        yield from layout.limits(found[0], config)


def _check_scope(
    layout: Layout, scope: str, file: SettingsFile, config: Config
) -> Iterator[Finding]:
    place, places = f"{layout.program.title}, {scope} scope", layout.places(scope, config)
    fix = f"Run `tenterhook install --host {layout.name} --scope {scope}`."
    for named in _programs(entries.ours_in(layout, file.content), config):
        yield trial.try_program(layout.name, named, scope, config, place=place, fix=fix)
    install.set_hooks(layout, file, entries.hook_entries(layout, scope), {})
    if file.content != file.as_read:
        what = f"{place}: the entries in {file.path} are doubled, edited or of another release."
        yield warning(what, fix)
    server = find(layout.read(places.settings).content, layout.servers_key, SERVER)
    named = entries.server_program(layout, server, config.request)
    if server is None:
        yield broken(f"{place}: the Markdown tools are not in {places.settings}.", fix)
    elif named and not trial.locate(named, config):
        yield broken(f"{place}: the MCP server in {places.settings} has a stale path.", fix)
    first = layout.command_files[0]
    names = [command.name for command in COMMANDS]
    if lost := [name for name in names if not exists(places.commands / first.format(name))]:
        yield warning(f"{place}: {places.commands} lacks {', '.join(lost)}.", fix)


def _scopes(layout: Layout, config: Config) -> list[str]:
    """In the home folder, the user's files are also the project's."""
    by_file = {real(layout.places(name, config).hooks): name for name in ("project", "user")}
    return list(by_file.values())


def _hooks(layout: Layout, scope: str, config: Config) -> JsonObject:
    path = layout.places(scope, config).hooks
    try:
        return layout.read(path).content if install.mentions_us(path) else {}
    except (CommandError, OSError):
        return {}  # `check` reports it.


def _own_entries(layout: Layout, content: JsonObject) -> list[JsonObject]:
    calling = filter(entries.words, hook_lists.handlers(content))
    return [handler for handler in calling if not entries.is_ours(layout, handler)]


def _programs(handlers: list[JsonObject], config: Config) -> list[str]:
    return list(dict.fromkeys(entries.program_of(handler, config.request) for handler in handlers))


def _conflicts(layout: Layout, scopes: set[str], config: Config) -> Iterator[Finding]:
    if len(scopes) > 1:
        both = " and ".join(str(layout.places(scope, config).hooks) for scope in sorted(scopes))
        fix = f"Keep one: `tenterhook uninstall --host {layout.name} --scope SCOPE` for the other."
        yield broken(f"tenterhook is registered in {both}, so hooks can run twice.", fix)
