"""Reading a host's settings on the hook path. A file that the host could not read says nothing."""

from tenterhook.base.jsonio import JsonObject
from tenterhook.system import files

SIZE_LIMIT = 4 << 20


def commented_json(path: str) -> JsonObject:
    """Return the object in a file of JSON that may have comments."""
    from tenterhook.base import jsonc

    try:
        content = jsonc.loads_commented(files.read_text(path, SIZE_LIMIT))
    except (OSError, ValueError):
        return {}
    return content if isinstance(content, dict) else {}


def toml(path: str, word: str = "", *, allows_1_1: bool = False) -> JsonObject:
    """Return a TOML file's content, if it has a word. Most are not worth parsing."""
    try:
        source = files.read_text(path, SIZE_LIMIT)
        if word not in source:
            return {}
        if allows_1_1:
            from tenterhook.hosts.command import newer_toml

            return newer_toml.loads(source)
        import tomllib

        return tomllib.loads(source)
    except (OSError, ValueError, RecursionError):
        return {}
