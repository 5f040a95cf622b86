"""Where Copilot CLI looks for a skill, how it fills one in, and the way back from that."""

from tenterhook.base import front_matter, jsonio
from tenterhook.core.command_files import Command, CommandFolder
from tenterhook.hosts.copilot import places
from tenterhook.system import files
from tenterhook.system.request import Request

_PLACEHOLDER = "$ARGUMENTS"
_APPENDED = "ARGUMENTS: "
_FOLDER_IS = "Base directory for this skill: "
_LIST_OF_FILES = "Related files ("
_SIZE_LIMIT = 1 << 20


def folders(project: str, request: Request) -> list[CommandFolder]:
    """Return the folders in the order in which they win: any skill beats any command."""
    bases = [(f"{project}/{name}", project) for name in (".github", ".agents", ".claude")]
    bases += [(places.home(request), ""), (f"{request.home()}/.agents", "")]
    return [
        *(
            CommandFolder(path=f"{base}/skills", project=owner, holds_skills=True)
            for base, owner in bases
        ),
        CommandFolder(path=f"{project}/.claude/commands", project=project),
    ]


def is_off(name: str, project: str, request: Request) -> bool:
    """Tell whether `disabledSkills` in the settings has a name."""
    from tenterhook.hosts.copilot import settings

    layers = settings.layers(project, request)
    return any(name in jsonio.get_texts(layer, "disabledSkills") for layer in layers)


def fill(command: Command, given: str) -> str:
    """Return the text that the host would send."""
    text = command.template.strip().replace(_PLACEHOLDER, given)
    if given and _PLACEHOLDER not in command.template:
        text += f"\n\n{_APPENDED}{given}"
    return f"{_FOLDER_IS}{command.skill_folder}\n\n{text}" if command.skill_folder else text


def arguments_in(expansion: str, name: str) -> str | None:
    """Return what the user gave a skill, or None if its expansion does not show that.

    It is compared with the skill's file, so no text of the skill's can pass for an argument.
    """
    heading, _, body = expansion.partition("\n\n")
    if not heading.startswith(_FOLDER_IS):
        return None
    if body.startswith(_LIST_OF_FILES):
        body = body.partition("\n\n")[2]
    for file in ("SKILL.md", f"{name}.md"):
        try:
            source = files.read_text(f"{heading.removeprefix(_FOLDER_IS)}/{file}", _SIZE_LIMIT)
        except OSError:
            continue
        return _filled_in(front_matter.split(source)[1].strip(), body.strip())
    return None


def _filled_in(template: str, text: str) -> str | None:
    parts = template.split(_PLACEHOLDER)
    if len(parts) == 1:
        rest = text.removeprefix(template).lstrip()
        return rest.removeprefix(_APPENDED) if text.startswith(template) else None
    size = max(0, len(text) - sum(map(len, parts))) // (len(parts) - 1)
    given = text[len(parts[0]) :][:size]
    return given if given.join(parts).strip() == text else None
