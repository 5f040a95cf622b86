"""The Claude Code hooks that Codex has imported, and so runs itself."""

from tenterhook.base.jsonio import get_text
from tenterhook.base.patterns import Pattern
from tenterhook.hosts.codex import settings, trust
from tenterhook.system.request import Request

# An import copies the scripts of this folder, and names the copies by their full paths.
_SCRIPTS = Pattern(r"""'[^']{0,4096}?\.codex/hooks/|(?<!\S)\S{0,4096}?\.(?:claude|codex)/hooks/""")


def running(folder: str, request: Request) -> set[str]:
    """Return the `plain` commands of the hooks that Codex runs, which excludes untrusted ones."""
    config = trust.user_config(request)
    trusted = [it for it in settings.up_to_root(folder) if trust.trusts_project(it, config)]
    return {
        plain(get_text(entry.handler, "command"))
        for place in (settings.home_folder(request), *map(trust.hooks_folder, trusted))
        for name in ("hooks.json", "config.toml")
        for entry in trust.entries(f"{place}/{name}", config)
        if entry.is_enabled() and entry.is_trusted()
    }


def plain(command: str) -> str:
    """Return a command without what an import changes."""
    return _SCRIPTS.replace(command, "hooks/").replace("'", "").replace('"', "").strip()
