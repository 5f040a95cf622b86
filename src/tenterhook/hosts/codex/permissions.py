"""Which files Codex's permission profiles keep from the agent.

A flag or a menu can choose any profile, and neither a hook nor an MCP server is told. So what any
of them denies counts, and each file of settings can only add to that.
"""

from tenterhook.base import globs
from tenterhook.base.hints import Iterator
from tenterhook.base.jsonio import JsonObject, get_object, get_text, get_texts
from tenterhook.hosts.codex import settings
from tenterhook.system import files, paths
from tenterhook.system.request import Request

_DENIED = ("deny", "none")
_WORKSPACE = (":workspace_roots", ":project_roots", ":cwd")

Rule = tuple[str, bool]  # An absolute path or glob, and whether it denies.


class Permissions:
    """The rules of every profile, for a session that was started in a folder."""

    def __init__(self, folder: str, request: Request) -> None:
        self._folder, self._request = folder, request
        self._rule_sets: list[list[Rule]] = []
        profiles: dict[str, list[JsonObject]] = {}
        for layer in filter(None, (settings.toml(path, "permissions") for path in self._files())):
            defined = get_object(layer, "permissions")
            required = get_texts(get_object(defined, "filesystem"), "deny_read")
            self._rule_sets.append([(self._absolute(entry, folder), True) for entry in required])
            for name in defined:
                profiles.setdefault(name, []).append(get_object(defined, name))
            chosen = get_text(layer, "default_permissions")
            for name in profiles.keys() & {chosen, *defined}:
                # A profile starts with no access. One that is not in use may be half written.
                self._rule_sets.append([("/", name == chosen), *self._rules(name, profiles)])

    def allow(self, path: str) -> bool:
        """Tell whether a file may be read, by its own name and past any links."""
        if not self._rule_sets:
            return True
        forms = {paths.normalize(path), paths.resolve(path)}
        return not any(_denies(rules, form) for rules in self._rule_sets for form in forms)

    def _files(self) -> list[str]:
        home = settings.home_folder(self._request)
        managed = ("config.toml", "managed_config.toml", "requirements.toml")
        return [
            *(f"{settings.MANAGED_FOLDER}/{name}" for name in managed),
            *settings.config_files(self._folder, self._request),
            *(
                f"{home}/{name}"
                for name in files.list_folder(home)
                if name.endswith(".config.toml")
            ),
        ]

    def _rules(self, name: str, profiles: dict[str, list[JsonObject]]) -> Iterator[Rule]:
        """Yield a profile's rules, after those that it inherits."""
        line: list[str] = []
        while name in profiles and name not in line:
            line.insert(0, name)
            name = max(get_text(part, "extends") for part in profiles[name])
        if name.startswith(":"):
            yield "/", False  # The built-in profiles may read everything.
        parts = [part for inherited in line for part in profiles[inherited]]
        extra = [root for part in parts for root in get_object(part, "workspace_roots")]
        roots = [self._folder, *(self._absolute(root, self._folder) for root in extra)]
        for part in parts:
            for key, value in get_object(part, "filesystem").items():
                for base in roots if key in _WORKSPACE else self._bases(key):
                    for below, access in (value if type(value) is dict else {".": value}).items():
                        if isinstance(access, str):
                            yield self._absolute(below, base), access in _DENIED

    def _bases(self, key: str) -> list[str]:
        special = {":root": "/", ":slash_tmp": "/tmp", ":tmpdir": self._request.getenv("TMPDIR")}
        base = special.get(key, "") if key[:1] == ":" else self._absolute(key, self._folder)
        return [base] if base else []

    def _absolute(self, path: str, folder: str) -> str:
        return paths.normalize(paths.join(folder, self._request.expand_home(path)))


def _denies(rules: list[Rule], path: str) -> bool:
    """A glob that denies always wins. Otherwise the longest path does, and then the last."""
    longest, is_denied = 0, False
    for place, denies in rules:
        is_glob = denies and any(sign in place for sign in "*?[")
        if is_glob and any(globs.matches(place[1:], above[1:]) for above in paths.ancestors(path)):
            return True
        for form in {place, paths.resolve(place) if paths.is_possible(place) else place}:
            if paths.is_inside(path, form) and len(form) >= longest:
                longest, is_denied = len(form), denies
    return is_denied
