"""Where Codex keeps its settings, and reading them on the hook path."""

from tenterhook.base.jsonio import JsonObject
from tenterhook.hosts.command import settings_input
from tenterhook.system import files, paths
from tenterhook.system.request import Request

MANAGED_FOLDER = "/etc/codex"


def home_folder(request: Request) -> str:
    """Return the folder of the user's settings, as Codex spells it."""
    chosen = request.absolute(request.getenv("CODEX_HOME"))
    return paths.resolve(chosen) if chosen else f"{request.home()}/.codex"


def up_to_root(folder: str) -> list[str]:
    """Return the folders whose settings and instructions count, from a repository's top down."""
    found: list[str] = []
    for above in paths.ancestors(folder):
        found.insert(0, above)
        if files.status(f"{above}/.git"):
            return found
    return [folder]


def config_files(folder: str, request: Request) -> list[str]:
    """Return the user's config and those of a project that is started in a folder."""
    own = [f"{above}/.codex/config.toml" for above in up_to_root(folder)]
    return list(dict.fromkeys([f"{home_folder(request)}/config.toml", *own]))


def toml(path: str, word: str = "") -> JsonObject:
    """Return a file's content, if it has a word. One that Codex could not read says nothing."""
    return settings_input.toml(path, word, allows_1_1=True)


def limit_of(name: str, folder: str, request: Request) -> int:
    """Return a top-level number, or zero. Nothing is parsed, as every step asks for one."""
    limit = 0
    for path in config_files(folder, request):
        for line in files.read_part(path, 0, settings_input.SIZE_LIMIT).splitlines():
            key, _, value = line.partition(b"#")[0].strip().partition(b"=")
            digits = value.strip().replace(b"_", b"")[:12]
            if key[:1] == b"[":
                break
            if key.rstrip() == name.encode() and digits.isdigit():
                limit = int(digits)
    return limit
