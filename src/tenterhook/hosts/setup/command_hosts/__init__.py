"""The installer of a host that keeps hook entries, MCP servers and commands in plain files."""

from functools import partial

from tenterhook.hosts.setup.command_hosts import checks, install
from tenterhook.hosts.setup.command_hosts.layout import Layout
from tenterhook.hosts.setup.installer import Installer


def installer_for(layout: Layout) -> Installer:
    """Return the installer of the host whose files are laid out so."""
    return Installer(
        program=layout.program,
        project_places=layout.project_places,
        plan_install=partial(install.plan_install, layout),
        plan_removal=partial(install.plan_removal, layout),
        obstacles=partial(checks.obstacles, layout),
        check=partial(checks.check, layout),
        other_hooks=layout.other_hooks,
        own_entries=partial(checks.own_entries, layout),
    )
