"""Registering with Claude Code: hooks, slash commands and the MCP server, in one scope."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from tenterhook.base import jsonio, system
from tenterhook.cli.setup import claude_entries, program, survey
from tenterhook.cli.setup.json_file import JsonFile, find
from tenterhook.cli.setup.plan import Plan, read
from tenterhook.hooks.commands import COMMANDS
from tenterhook.hooks.table import REGISTRY
from tenterhook.hosts.claude_code import registration, settings

if TYPE_CHECKING:
    from tenterhook.cli.setup.receipt import Receipt

SERVER = "mdsel"
MARKDOWN_TOOLS = [f"mcp__{SERVER}__mdsel_index", f"mcp__{SERVER}__mdsel_select"]


class Scope:
    """The files of one scope: `user`, `project` or `local`."""

    def __init__(self, name: str, project: str) -> None:
        self.name = name
        self.project = project
        self.settings = Path(settings.scope_paths(project)[name])
        self.commands = self.settings.with_name("commands")
        beside = system.claude_folder() if system.getenv("CLAUDE_CONFIG_DIR") else system.home()
        self.servers = Path(
            f"{project}/.mcp.json" if name == "project" else f"{beside}/.claude.json"
        )
        self.servers_at = (
            ("projects", project, "mcpServers") if name == "local" else ("mcpServers",)
        )

    def hook_command(self, file: JsonFile) -> str:
        """Return the shell command of our entries. A project's file names no one's own folder."""
        portable = f'"$HOME/{program.UNDER_HOME}"'
        if self.name != "user":
            return portable
        # Who shares the file between machines may have respelled the path.
        for handler in claude_entries.handlers(file.content):
            if handler.get("command") in (portable, f"~/{program.UNDER_HOME}"):
                return str(handler["command"])
        return shlex.quote(str(program.stable_path()))

    def server(self) -> jsonio.JsonObject:
        """Return our MCP server's entry."""
        shared = f"${{HOME}}/{program.UNDER_HOME}"
        command = shared if self.name == "project" else str(program.stable_path())
        return {"type": "stdio", "command": command, "args": ["mcp"]}


def plan_install(
    plan: Plan, receipt: Receipt, scope: Scope, variables: dict[str, str] | None
) -> None:
    """Plan the registration. With `variables`, also set those and allow the Markdown tools."""
    file = JsonFile(scope.settings)
    if not survey.is_registered(file.content):
        receipt.originals.pop(str(file.path), None)
        receipt.remember(file)
    entries = registration.hook_entries(REGISTRY, scope.hook_command(file))
    claude_entries.replace(file, entries, file.parse(receipt.original(file)))
    if variables is not None:
        _add_extras(file, receipt, variables)
    plan.write(file.path, file.render())
    receipt.registrations[str(file.path)] = "claude-code"

    file = JsonFile(scope.servers)
    servers = file.at(*scope.servers_at)
    if SERVER not in servers:
        receipt.remember(file)
        servers[SERVER] = scope.server()
    elif claude_entries.calls_us(servers[SERVER]):
        servers[SERVER] |= scope.server()
    else:
        plan.notes.append(f"{file.path} has another MCP server named {SERVER}, which was left.")
    plan.write(file.path, file.render(), 0o644 if scope.name == "project" else 0o600)
    _plan_commands(plan, scope, {it.name: registration.command_file(it) for it in COMMANDS})
    if scope.name == "local" and plan.changes:
        plan.notes.append(
            f"To keep them out of git, add .claude/{scope.settings.name} and our files in "
            ".claude/commands to .git/info/exclude."
        )


def plan_removal(plan: Plan, receipt: Receipt, scope: Scope) -> None:
    """Plan to take out what is ours and nothing else."""
    file = JsonFile(scope.settings)
    original = file.parse(receipt.original(file))
    claude_entries.replace(file, {}, original)
    _remove_extras(file, receipt, original)
    _plan_restoring(plan, receipt, file)
    receipt.registrations.pop(str(file.path), None)

    file = JsonFile(scope.servers)
    if claude_entries.calls_us(find(file.content, *scope.servers_at, SERVER)):
        del file.at(*scope.servers_at)[SERVER]
        file.drop_if_empty(*scope.servers_at, unless_in=file.parse(receipt.original(file)))
        _plan_restoring(plan, receipt, file)
    # The project and local scopes share one folder of commands.
    if not any(
        Path(it).parent == scope.commands.parent and Path(it).exists()
        for it in receipt.registrations
    ):
        _plan_commands(plan, scope, {})


def _plan_restoring(plan: Plan, receipt: Receipt, file: JsonFile) -> None:
    """Where only our entries differ from the file as it once was, it gets its very bytes back."""
    original = receipt.original(file)
    if str(file.path) in receipt.originals and file.parse(original) == file.content:
        plan.write(file.path, original)
        del receipt.originals[str(file.path)]
    else:
        plan.write(file.path, file.render())


def _add_extras(file: JsonFile, receipt: Receipt, variables: dict[str, str]) -> None:
    extras = receipt.extras.setdefault(str(file.path), {"env": {}, "allow": []})
    for name, value in variables.items():
        earlier = extras["env"].get(name, {"was": file.at("env").get(name)})["was"]
        extras["env"][name] = {"was": earlier, "set": value}
        file.at("env")[name] = value
    allowed = file.at("permissions", "allow", kind=list)
    missing = [tool for tool in MARKDOWN_TOOLS if tool not in allowed]
    allowed += missing
    extras["allow"] = list(dict.fromkeys(extras["allow"] + missing))


def _remove_extras(file: JsonFile, receipt: Receipt, original: jsonio.JsonObject) -> None:
    extras = receipt.extras.pop(str(file.path), {})
    for name, values in extras.get("env", {}).items():
        if find(file.content, "env", name) == values["set"]:
            file.at("env")[name] = values["was"]
            if values["was"] is None:
                del file.at("env")[name]
            file.drop_if_empty("env", unless_in=original)
    if extras.get("allow") and (allowed := find(file.content, "permissions", "allow")):
        allowed[:] = [rule for rule in allowed if rule not in extras["allow"]]
        file.drop_if_empty("permissions", "allow", unless_in=original)


def _plan_commands(plan: Plan, scope: Scope, wanted: dict[str, str]) -> None:
    mark = registration.COMMAND_MARK.encode()
    present = {
        it.stem: read(it) or b"" for it in sorted(scope.commands.glob("*.md")) if it.is_file()
    }
    for name in dict.fromkeys([*wanted, *present]):
        path = scope.commands / f"{name}.md"
        if mark in present.get(name, mark):
            plan.write(path, wanted[name].encode() if name in wanted else None, is_users=False)
        elif name in wanted:
            plan.notes.append(f"{path} is not ours and was left; the hook still acts on /{name}.")
