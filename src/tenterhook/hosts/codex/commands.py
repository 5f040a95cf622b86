"""Where a name after a slash is looked for: in Codex's skills, then in Claude Code's commands."""

from tenterhook.base.jsonio import get_object, get_objects, get_text
from tenterhook.core.command_files import CommandFolder, up_to_checkout
from tenterhook.hosts.claude_code import commands as claude_commands
from tenterhook.hosts.codex import settings
from tenterhook.system.request import Request


def folders(project: str, request: Request) -> list[CommandFolder]:
    """Return the folders in the order in which they win."""
    above = up_to_checkout(project, request)
    bases = [(f"{folder}/{name}", folder) for folder in above for name in (".codex", ".agents")]
    bases += [(settings.home_folder(request), ""), (f"{request.home()}/.agents", "")]
    borrowed = claude_commands.folders(project, request)
    for folder in borrowed:
        folder.is_borrowed = True
    return [
        CommandFolder(path=f"{base}/skills", project=owner, holds_skills=True)
        for base, owner in bases
    ] + borrowed


def is_off(name: str, project: str, request: Request) -> bool:
    """Tell whether either host's settings switch a skill off."""
    config = settings.toml(f"{settings.home_folder(request)}/config.toml", "skills")
    return claude_commands.is_off(name, project, request) or any(
        skill.get("name") == name
        or get_text(skill, "path").removesuffix("/SKILL.md").endswith(f"/{name}")
        for skill in get_objects(get_object(config, "skills"), "config")
        if skill.get("enabled") is False
    )
