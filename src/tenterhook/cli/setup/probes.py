"""Finding our registrations with each host, and running what they name."""

from __future__ import annotations

import json
import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from tenterhook import __version__
from tenterhook.base import jsonio, process, system, text
from tenterhook.cli.errors import CommandError
from tenterhook.cli.setup import claude_code, claude_entries, opencode, survey
from tenterhook.cli.setup.json_file import JsonFile, find
from tenterhook.cli.setup.survey import BROKEN, OK, WARNING, Finding
from tenterhook.hooks.commands import COMMANDS
from tenterhook.hooks.table import REGISTRY
from tenterhook.hosts.claude_code import registration, settings
from tenterhook.hosts.opencode import probe
from tenterhook.hosts.opencode import registration as opencode_registration

if TYPE_CHECKING:
    from collections.abc import Iterator

    from tenterhook.core.config import Config

_SECONDS = 10


def check_claude_code(config: Config) -> Iterator[Finding]:
    """Yield what there is to say about Claude Code; nothing if we are not registered with it."""
    scopes = [claude_code.Scope(name, config.root) for name in ("local", "project", "user")]
    registered = []
    # In the home folder, the user's file is also the project's.
    for scope in {it.settings: it for it in scopes}.values():
        try:
            file = JsonFile(scope.settings)
            if survey.is_registered(file.content):
                registered.append(scope.name)
                yield from _check_scope(scope, file)
            own_entries = survey.single_hook_entries(file.content)
            for program in dict.fromkeys(claude_entries.words(it)[0] for it in own_entries):
                place, fix = f"Claude Code, your own entry in {file.path}", "Correct its command."
                yield _try_program(program, scope.project, place, fix)
        except (CommandError, OSError) as error:
            yield Finding(BROKEN, str(error).partition(" Nothing was")[0], "Correct that file.")
    layers = settings.layers(config.root)
    plugins = survey.enabled_plugins(layers)
    for plugin in plugins:
        yield from _check_plugin(plugin, config.root)
    yield from survey.conflicts(layers)
    if len(registered) == 1 and not plugins:
        yield from survey.out_of_reach(registered[0], config.root)
    if registered or plugins:
        yield from survey.held_back(config, registered[0] if registered else "user")


def _check_scope(scope: claude_code.Scope, file: JsonFile) -> Iterator[Finding]:
    place = f"Claude Code, {scope.name} scope"
    fix = f"Run `tenterhook install --scope {scope.name}`."
    ours = filter(claude_entries.is_ours, claude_entries.handlers(file.content))
    for program in dict.fromkeys(claude_entries.words(handler)[0] for handler in ours):
        yield _try_program(program, scope.project, place, fix)
    claude_entries.replace(file, registration.hook_entries(REGISTRY, scope.hook_command(file)), {})
    if file.render() != file.raw:
        what = f"{place}: the entries in {file.path} are doubled, edited or of another release."
        yield Finding(WARNING, what, fix)
    server = find(JsonFile(scope.servers).content, *scope.servers_at, claude_code.SERVER)
    if server is None:
        yield Finding(BROKEN, f"{place}: the Markdown tools are not in {scope.servers}.", fix)
    elif claude_entries.calls_us(server) and not _locate(claude_entries.words(server)[0]):
        yield Finding(BROKEN, f"{place}: the MCP server in {scope.servers} has a stale path.", fix)
    lost = [f"/{it.name}" for it in COMMANDS if not (scope.commands / f"{it.name}.md").exists()]
    if lost:
        yield Finding(WARNING, f"{place}: {scope.commands} lacks {', '.join(lost)}.", fix)


def _check_plugin(plugin: str, project: str) -> Iterator[Finding]:
    place, fix = f"Claude Code, plugin {plugin}", f"Run `claude plugin install {plugin}`."
    try:
        known = JsonFile(Path(system.claude_folder(), "plugins/installed_plugins.json")).content
    except (CommandError, OSError):
        known = {}
    copies = jsonio.get_objects(jsonio.get_object(known, "plugins"), plugin)
    for folder in dict.fromkeys(jsonio.get_text(copy, "installPath") for copy in copies):
        yield _try_program(f"{folder}/scripts/tenterhook", project, place, fix)
    if not copies:
        yield Finding(BROKEN, f"{place}: it is enabled but not installed.", fix)


def _locate(program: str) -> str:
    if "/" not in program:
        return process.find_program(program)
    return program if os.path.isfile(program) and os.access(program, os.X_OK) else ""


def _came_with_project(program: str, project: str) -> bool:
    """A cloned repository can register any program under our name, and a check must not run it."""
    root = Path(project).resolve()
    holds_home = Path(system.home()).is_relative_to(root)
    return not holds_home and Path(program).resolve().is_relative_to(root)


def _not_run(program: str, place: str, fix: str) -> Finding:
    return Finding(WARNING, f"{place}: {program} is inside the project, so it was not run.", fix)


def _try_program(named: str, project: str, place: str, fix: str) -> Finding:
    program = _locate(named)
    if not program:
        return Finding(BROKEN, f"{place}: {named} is missing or not executable.", fix)
    if _came_with_project(program, project):
        return _not_run(program, place, fix)
    try:
        wrong = _wrong_answer(program)
        version = process.run([program, "--version"], _SECONDS).stdout.strip()
    except OSError as error:
        return Finding(BROKEN, f"{place}: {program} cannot be started ({error.strerror}).", fix)
    if wrong:
        return Finding(BROKEN, f"{place}: {program} {wrong}.", fix)
    if version != f"tenterhook {__version__}":
        return Finding(WARNING, f"{place}: {program} is {version}, and this is {__version__}.", fix)
    return Finding(OK, f"{place}: {program} answers sample events.")


def _wrong_answer(program: str) -> str:
    """Send sample events in a scratch project with default settings; say how one went wrong."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "long.md").write_text("word " * 500)
        Path(scratch, "Proof.lean").write_text("theorem same : 1 = 1 := rfl\n")
        samples = [
            ("Read", {"file_path": "long.md"}, "mdsel_index"),
            (
                "Edit",
                {"file_path": "Proof.lean", "old_string": "rfl", "new_string": "sorry"},
                '"deny"',
            ),
        ]
        variables = dict.fromkeys(
            ("TENTERHOOK_STATE_DIR", "XDG_CONFIG_HOME", "CLAUDE_PROJECT_DIR"), scratch
        )
        variables |= dict.fromkeys(("TENTERHOOK_DISABLED", "MDSEL_MIN_WORDS"), "")
        for tool, tool_input, expected in samples:
            event = {"hook_event_name": "PreToolUse", "session_id": "doctor", "cwd": scratch}
            data = json.dumps({**event, "tool_name": tool, "tool_input": tool_input}).encode()
            done = process.run([program], _SECONDS, folder=scratch, stdin=data, variables=variables)
            if done.code != 0 or expected not in done.stdout:
                said = text.one_line(done.stderr or done.stdout, 200) or "no output"
                return f"did not answer a sample {tool} rightly (exit code {done.code}: {said})"
    return ""


def check_opencode(config: Config) -> Iterator[Finding]:
    """Yield what there is to say about OpenCode; nothing if we are not registered with it."""
    for scope, source in opencode.installed(config.root).items():
        place = f"OpenCode, {scope} scope"
        fix = f"Run `tenterhook install --host opencode --scope {scope}`."
        program = opencode_registration.registered_program(source)
        if program and _came_with_project(program, config.root):
            yield _not_run(program, place, fix)
        elif wrong := probe.check(source, config.root):
            yield Finding(BROKEN, f"{place}: {wrong}.", fix)
        elif source != opencode.plugin_source(scope):
            yield Finding(WARNING, f"{place}: the plugin is edited or of another release.", fix)
        else:
            yield Finding(
                OK, f"{place}: {program} answers the plugin's handshake and a sample event."
            )
    yield from survey.opencode_conflicts(config.root)
