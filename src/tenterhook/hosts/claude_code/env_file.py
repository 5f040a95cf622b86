"""Setting variables for the agent's shell, through the file that Claude Code has it source."""

from tenterhook.base import text
from tenterhook.core.actions import SetVariables
from tenterhook.system import files


def append_once(path: str, settings: list[SetVariables]) -> None:
    """Add the export lines that the file does not have yet."""
    lines = []
    for setting in settings:
        if setting.first_on_path:
            lines.append(f'export PATH={text.shell_quote(setting.first_on_path)}:"$PATH"\n')
        if setting.add_to_path:
            lines.append(f'export PATH="$PATH":{text.shell_quote(setting.add_to_path)}\n')
        for name, value in setting.variables.items():
            lines.append(f"export {name}={text.shell_quote(value)}\n")
    present = files.read_bytes(path) if files.is_file(path) else b""
    encoded = (line.encode("utf-8", "surrogateescape") for line in dict.fromkeys(lines))
    missing = b"".join(line for line in encoded if b"\n" + line not in b"\n" + present)
    if missing:
        line_end = b"" if present[-1:] in (b"", b"\n") else b"\n"
        files.append(path, line_end + missing, through_link=True)
