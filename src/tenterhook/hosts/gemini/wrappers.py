"""The command that the host really runs. It drops a leading shell, and gives the rest to bash."""

from tenterhook.base.patterns import Pattern

_MAX_DEPTH = 5
# A POSIX shell's quoted script means the same either way, unless it starts with another wrapper.
_WRAPPER = Pattern(
    r"""(?ix) \s*+ (?:
        (?:[\w./~-]*/)? (?:ba|z)?sh \s++ -c \s++
            (?= [^-+"'$] | \$[^"'] | (["']) (?:cmd|pwsh|powershell) [^"'\\]*+ \1 \s*+ $ )
      | ["']? (?:[\w.:/\\~-]*[/\\] | (?<=["']) [\w .:/\\()-]*[/\\])? (?:
            cmd (?:\.exe)? ["']? (?:\s++/[ds])*+ \s++ /c
          | (?:pwsh|powershell) (?:\.exe)? ["']? (?:\s++-no\w++)*+ \s++ -c(?:ommand)?
        ) \s++
    )"""
)
_QUOTED = Pattern(r"""(?s)"(?:[\\`].|""|[^"])*+"|""" r"'(?:''|[^'])*+'")
_ESCAPED_QUOTE = Pattern(r'[\\`"]"')


def unwrapped(command: str) -> str:
    """Return a command without the shells that the host takes off, installed or not."""
    for _ in range(_MAX_DEPTH):
        if not (wrapper := _WRAPPER.match(command)):
            break
        command = command[wrapper.end() :].rstrip()
        if _QUOTED.fullmatch(command):
            inner, is_single = command[1:-1], command[0] == "'"
            command = inner.replace("''", "'") if is_single else _ESCAPED_QUOTE.replace(inner, '"')
    return command
