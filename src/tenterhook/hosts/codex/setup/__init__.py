"""Installing for Codex: `hooks.json`, the MCP server in `config.toml`, and skills."""

from tenterhook.hosts.codex.setup.layout import CodexLayout
from tenterhook.hosts.setup.command_hosts import installer_for

INSTALLER = installer_for(CodexLayout())
