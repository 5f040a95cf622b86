"""Where slash commands and skills are looked for, and how one is filled in."""

from tenterhook.base.jsonio import get_text
from tenterhook.core.command_files import Command, CommandFolder
from tenterhook.hosts.claude_code import commands as claude_commands
from tenterhook.hosts.command import settings_input
from tenterhook.hosts.gemini import permissions
from tenterhook.hosts.gemini.settings import Settings, user_folder
from tenterhook.system import files, paths
from tenterhook.system.request import Request

ARGUMENTS = "{{args}}"


def folders(project: str, request: Request) -> list[CommandFolder]:
    """Return the folders in the order in which they win: the host's skills, then Claude Code's."""
    found = [
        CommandFolder(path=f"{base}/{name}/skills", project=owner, holds_skills=True)
        for base, owner in ((project, project), (paths.parent(user_folder(request)), ""))
        for name in (".agents", ".gemini")
    ]
    for folder in claude_commands.folders(project, request):
        folder.is_borrowed = True
        found.append(folder)
    return found


def template(name: str, settings: Settings) -> str:
    """Return the prompt in a command's TOML file. The project's wins, unless it links outside."""
    file = f"commands/{name.replace(':', '/')}.toml"
    path, root = f"{settings.project}/.gemini/{file}", paths.resolve(settings.project)
    is_own = files.is_file(path) and paths.is_inside(paths.resolve(path), root)
    if not (is_own and permissions.may_read(path, settings)):
        path = f"{user_folder(settings.request)}/{file}"
    return get_text(settings_input.toml(path), "prompt") if files.is_file(path) else ""


def fill(command: Command, given: str, project: str, session: str) -> str:
    """Return the text that the host would send, short of its shell commands and files."""
    if command.is_borrowed:
        return claude_commands.fill(command, given, project, session)
    text = command.template.strip()
    if command.skill_folder:
        text = f"Base directory for this skill: {command.skill_folder}\n\n{text}"
    elif ARGUMENTS in text:
        return text.replace(ARGUMENTS, given)
    return f"{text}\n\n{given}".strip()
