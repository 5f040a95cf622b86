"""Finding our registrations with Claude Code, and running what they name."""

import functools
import json
from pathlib import PurePath

from tenterhook import __version__
from tenterhook.base import jsonio, text
from tenterhook.base.errors import CommandError
from tenterhook.base.hints import Iterable, Iterator
from tenterhook.core.config import Config
from tenterhook.hooks.commands import COMMANDS
from tenterhook.hosts.claude_code import settings, versions
from tenterhook.hosts.claude_code.setup import (
    diagnostics,
    entries,
    other_hooks,
    passthrough,
    policies,
)
from tenterhook.hosts.claude_code.setup.scopes import SERVER, Scope
from tenterhook.hosts.claude_code.versions import Version
from tenterhook.hosts.setup import program
from tenterhook.hosts.setup.findings import Finding, broken, ok, warning
from tenterhook.hosts.setup.host_versions import HostProgram, spelled
from tenterhook.hosts.setup.installer import Target
from tenterhook.hosts.setup.json_file import JsonFile, find
from tenterhook.system import files, process
from tenterhook.system.plan import exists
from tenterhook.system.request import Request

PROGRAM = HostProgram(
    title="Claude Code",
    command="claude",
    usual_folders=(".local/bin", ".claude/local"),
    oldest=versions.OLDEST,
)
_SECONDS = 10


def obstacles(target: Target) -> Iterator[Finding]:
    """Yield what stands in the way of a new registration."""
    config = target.config
    yield from diagnostics.conflicts(settings.layers(config.root, config.request))
    yield from other_hooks.doubled(config)
    yield from policies.obstacles(Scope(target.scope, config))
    yield from diagnostics.wrong_folder(target.scope, config)
    if not (target.recommended and target.dry_run):
        yield from diagnostics.limited_hooks(config, target.scope)


def own_entries(config: Config) -> list[str]:
    """Return the settings files in which the user calls our program in a way of their own."""
    layers = settings.layers(config.root, config.request)
    return [path for path, content in layers if entries.single_hook_entries(content)]


def check(config: Config) -> Iterator[Finding]:
    """Yield the findings for Claude Code; nothing if we are not registered with it."""
    scopes = [Scope(name, config) for name in ("local", "project", "user")]
    scopes[:0] = filter(None, [scopes[0].former()])
    # In the home folder, the user's file is also the project's.
    scopes = list({scope.settings: scope for scope in scopes}.values())
    registered = []
    installed = functools.cache(lambda: PROGRAM.installed(config))
    for scope in scopes:
        try:
            file = JsonFile(scope.settings)
            if entries.is_registered(file.content):
                registered.append(scope.name)
                yield from _check_scope(scope, file, installed())
                yield from policies.obstacles(scope)
            own = entries.single_hook_entries(file.content)
            for named in _programs(own, config):
                place, fix = f"Claude Code, your own entry in {file.path}", "Correct its command."
                yield _try_program(named, scope.name, config, place, fix)
        except (CommandError, OSError) as error:
            yield broken(str(error).partition(" Nothing was")[0], "Correct that file.")
    layers = settings.layers(config.root, config.request)
    plugins = diagnostics.enabled_plugins(layers + settings.managed_layers())
    for plugin in plugins:
        yield from _check_plugin(plugin, config)
        yield from policies.plugin_obstacles(plugin, config)
    yield from diagnostics.conflicts(layers)
    if len(registered) == 1 and not plugins:
        yield from diagnostics.wrong_folder(registered[0], config)
    if registered or plugins:
        yield PROGRAM.check(installed())
        yield from diagnostics.limited_hooks(config, registered[0] if registered else "user")
        yield from passthrough.check(config)


def _check_scope(scope: Scope, file: JsonFile, version: Version) -> Iterator[Finding]:
    config, place = scope.config, f"Claude Code, {scope.name} scope"
    fix = f"Run `tenterhook install --scope {scope.name}`."
    ours = filter(entries.is_ours, entries.handlers(file.content))
    for named in _programs(ours, config):
        yield _try_program(named, scope.name, config, place, fix)
    events = jsonio.get_object(file.content, "hooks")
    ours_in = [name for name in events if entries.is_registered({"hooks": {name: events[name]}})]
    newest_needed = max((versions.NEWER_EVENTS.get(name, ()) for name in ours_in), default=())
    if version and version < newest_needed:
        unknown = ", ".join(name for name in ours_in if not versions.knows_event(version, name))
        what = f"{place}: version {spelled(version)} does not know {unknown} in {file.path}."
        yield broken(what, fix)
    entries.replace(file, scope.entries(file, newest_needed), {})
    if file.render() != file.raw:
        what = f"{place}: the entries in {file.path} are doubled, edited or of another release."
        yield warning(what, fix)
    scope = Scope(scope.name, config)  # Where the host looks for the rest.
    server = find(JsonFile(scope.servers).content, *scope.servers_at, SERVER)
    if server is None:
        yield broken(f"{place}: the Markdown tools are not in {scope.servers}.", fix)
    elif entries.calls_us(server) and not _locate(entries.words(server, config.request)[0], config):
        yield broken(f"{place}: the MCP server in {scope.servers} has a stale path.", fix)
    names = [command.name for command in COMMANDS]
    if lost := [f"/{name}" for name in names if not exists(scope.commands / f"{name}.md")]:
        yield warning(f"{place}: {scope.commands} lacks {', '.join(lost)}.", fix)


def _check_plugin(plugin: str, config: Config) -> Iterator[Finding]:
    place, fix = f"Claude Code, plugin {plugin}", f"Run `claude plugin install {plugin}`."
    path = PurePath(settings.config_folder(config.request), "plugins/installed_plugins.json")
    try:
        known = JsonFile(path).content
    except (CommandError, OSError):
        known = {}
    copies = jsonio.get_objects(jsonio.get_object(known, "plugins"), plugin)
    for folder in dict.fromkeys(jsonio.get_text(copy, "installPath") for copy in copies):
        yield _try_program(f"{folder}/scripts/tenterhook", "user", config, place, fix)
    if not copies:
        yield broken(f"{place}: it is enabled but not installed.", fix)


def _programs(handlers: Iterable[object], config: Config) -> list[str]:
    return list(dict.fromkeys(entries.words(handler, config.request)[0] for handler in handlers))


def _locate(named: str, config: Config) -> str:
    if "/" not in named:
        return process.find_program(named, config.request)
    return named if process.is_program(named) else ""


def _try_program(named: str, scope: str, config: Config, place: str, fix: str) -> Finding:
    path = _locate(named, config)
    if not path:
        return broken(f"{place}: {named} is missing or not executable.", fix)
    # The user's own PATH says what a bare name means.
    if skipped := program.not_run(path, scope if "/" in named else "user", config, place, fix):
        return skipped
    try:
        wrong = _wrong_answer(path, config.request)
        job = process.Job(argv=[path, "--version"], seconds=_SECONDS, folder="/")
        version = process.run(job, config.request).stdout.strip()
    except OSError as error:
        return broken(f"{place}: {path} cannot be started ({error.strerror}).", fix)
    if wrong:
        return broken(f"{place}: {path} {wrong}.", fix)
    if version != f"tenterhook {__version__}":
        return warning(f"{place}: {path} is {version}, and this is {__version__}.", fix)
    return ok(f"{place}: {path} answers sample events.")


def _wrong_answer(path: str, request: Request) -> str:
    """Send sample events in a scratch project with default settings; say how one went wrong."""
    with files.scratch_folder() as scratch:
        files.append(f"{scratch}/long.md", b"word " * 500)
        files.append(f"{scratch}/Proof.lean", b"theorem same : 1 = 1 := rfl\n")
        edit = {"file_path": "Proof.lean", "old_string": "rfl", "new_string": "sorry"}
        samples = [("Read", {"file_path": "long.md"}, "mdsel_index"), ("Edit", edit, '"deny"')]
        variables = dict.fromkeys(
            ("TENTERHOOK_STATE_DIR", "XDG_CONFIG_HOME", "CLAUDE_PROJECT_DIR"), scratch
        )
        variables |= dict.fromkeys(("TENTERHOOK_DISABLED", "MDSEL_MIN_WORDS"), "")
        for tool, tool_input, expected in samples:
            event = {"hook_event_name": "PreToolUse", "session_id": "doctor", "cwd": scratch}
            data = json.dumps({**event, "tool_name": tool, "tool_input": tool_input}).encode()
            job = process.Job(
                argv=[path], seconds=_SECONDS, folder=scratch, stdin=data, variables=variables
            )
            done = process.run(job, request)
            if done.code != 0 or expected not in done.stdout:
                said = text.one_line(done.stderr or done.stdout, 200) or "no output"
                return f"did not answer a sample {tool} rightly (exit code {done.code}: {said})"
    return ""
