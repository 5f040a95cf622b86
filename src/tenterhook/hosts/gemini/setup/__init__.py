"""Installing into Gemini CLI, and checking that."""

from tenterhook.hosts.gemini.setup.layout import GeminiLayout
from tenterhook.hosts.setup.command_hosts import installer_for

INSTALLER = installer_for(GeminiLayout())
