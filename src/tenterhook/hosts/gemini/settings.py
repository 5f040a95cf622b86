"""Reading Gemini CLI's settings."""

from tenterhook.base.hints import Any
from tenterhook.hosts.command import settings_input
from tenterhook.system import files, paths
from tenterhook.system.request import Request

_SYSTEM_FOLDERS = ("/etc/gemini-cli", "/Library/Application Support/GeminiCli")


def user_folder(request: Request) -> str:
    """Return the user's `.gemini`. The host's variable stands for the home folder above it."""
    return f"{request.absolute(request.getenv('GEMINI_CLI_HOME')) or request.home()}/.gemini"


class Settings:
    """The files that apply in a folder."""

    def __init__(self, project: str, request: Request) -> None:
        self.project, self.request = project, request
        usual = next(filter(files.is_folder, _SYSTEM_FOLDERS), _SYSTEM_FOLDERS[0])
        system = request.getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or f"{usual}/settings.json"
        defaults = request.getenv("GEMINI_CLI_SYSTEM_DEFAULTS_PATH")
        self.project_file = f"{project}/.gemini/settings.json"
        listed = (
            system,
            self.project_file,
            f"{user_folder(request)}/settings.json",
            defaults or f"{paths.parent(system)}/system-defaults.json",
        )
        # The one that wins comes first.
        self.layers = {path: settings_input.commented_json(path) for path in listed}

    def values(self, *keys: str) -> dict[str, Any]:
        """Return by file what is set under a path of keys."""
        found = {}
        for path, layer in self.layers.items():
            value: Any = layer
            for key in keys:
                value = value.get(key) if isinstance(value, dict) else None
            if value is not None:
                found[path] = value
        return found

    def get(self, *keys: str) -> Any:  # noqa: ANN401
        """Return the value that wins, or None."""
        return next(iter(self.values(*keys).values()), None)

    def texts(self, *keys: str) -> list[str]:
        """Return the strings of a list to which every file adds."""
        return [text for value in self.values(*keys).values() for text in _strings(value)]

    def instruction_names(self) -> list[str]:
        """Return the names of the files that the host loads as instructions."""
        return [*_strings(self.get("context", "fileName")), "GEMINI.md"]


def _strings(value: object) -> list[str]:
    listed = value if isinstance(value, list) else [value]
    return [item.strip() for item in listed if isinstance(item, str)]
