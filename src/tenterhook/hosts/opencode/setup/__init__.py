"""Installing into OpenCode, and checking the installation."""

from tenterhook.hosts.opencode.setup import checks, install
from tenterhook.hosts.setup.installer import Installer

INSTALLER = Installer(
    program=checks.PROGRAM,
    project_places=(".opencode",),
    plan_install=install.plan_install,
    plan_removal=install.plan_removal,
    obstacles=checks.obstacles,
    check=checks.check,
    other_hooks=checks.bridged_hooks,
)
