"""Claude Code's rules on which files the agent may read.

A rule's path is a gitignore pattern, matched in any letter case. It starts from the file system's
root after `//`, from the home folder after `~/`, from its settings file's root after `/`, and
otherwise from the working folder.
"""

from __future__ import annotations

from tenterhook.base import files, jsonio, paths, system
from tenterhook.hosts.claude_code import settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tenterhook.base.jsonio import JsonObject

MANAGED_FOLDERS = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")


def may_read(path: str, project: str) -> bool:
    """Tell whether no deny or ask rule covers an absolute path, or the file that it leads to."""
    # In a worktree, the settings in force are those of the folder that the host was started in.
    started_in = system.getenv("CLAUDE_PROJECT_DIR").rstrip("/")
    roots = list(dict.fromkeys(filter(None, (project, started_in))))
    for own_root, content in _settings(roots):
        for verdict in ("deny", "ask"):
            rules = jsonio.get_object(content, "permissions").get(verdict)
            if not isinstance(rules, list):
                continue
            if "Read" in rules or "Read(*)" in rules or "Read()" in rules or "*" in rules:
                return False
            for base, patterns in _by_base(rules, own_root, roots).items():
                if _covers(patterns, base, path):
                    return False
    return True


def _settings(roots: list[str]) -> Iterator[tuple[str, JsonObject]]:
    """Yield the content of each settings file, with the folder that its `/` stands for."""
    users = settings.scope_paths("")["user"]
    for root in roots:
        for path, content in settings.layers(root):
            yield system.claude_folder() if path == users else root, content
    for folder in filter(files.is_folder, MANAGED_FOLDERS):
        parts = files.list_folder(f"{folder}/managed-settings.d")
        for name in ["managed-settings.json", *(f"managed-settings.d/{it}" for it in parts)]:
            if (managed := jsonio.read_object(f"{folder}/{name}")) is not None:
                yield from ((root, managed) for root in (folder, *roots))


def _by_base(rules: list[object], own_root: str, roots: list[str]) -> dict[str, list[str]]:
    """Return the patterns of the Read rules, in their order, by the folder that they start from."""
    found: dict[str, list[str]] = {}
    for rule in rules:
        if not (isinstance(rule, str) and rule.startswith("Read(") and rule.endswith(")")):
            continue
        pattern = rule[5:-1]
        if pattern.startswith("//"):
            bases, pattern = ["/"], pattern[1:]
        elif pattern.startswith("~/"):
            bases, pattern = [system.home()], pattern[1:]
        elif pattern.startswith("/"):
            bases = [own_root]
        else:
            bases = list(dict.fromkeys([*roots, system.working_folder()]))
            pattern = pattern.removeprefix("./")
        for base in bases:
            found.setdefault(base, []).append(pattern)
    return found


def _covers(patterns: list[str], base: str, path: str) -> bool:
    for folder in {base, paths.resolve(base)}:
        for file in {paths.normalize(path), paths.resolve(path)}:
            if paths.is_inside(file, folder) and _ignores(patterns, paths.relative(file, folder)):
                return True
    return False


def _ignores(patterns: list[str], relative: str) -> bool:
    """As in git, the last pattern that matches decides, and nothing leaves an ignored folder."""
    from tenterhook.base import globs

    parts = relative.lower().split("/")
    rules = [_as_glob(pattern.lower()) for pattern in reversed(patterns)]
    for depth in range(1, len(parts) + 1):
        for glob, is_exception, folders_only in rules:
            if folders_only and depth == len(parts):
                continue
            if globs.matches(glob, "/".join(parts[:depth])):
                if not is_exception:
                    return True
                break
    return False


def _as_glob(pattern: str) -> tuple[str, bool, bool]:
    """Return a pattern's glob, whether it makes an exception, and whether it is for folders."""
    is_exception = pattern.startswith("!")
    pattern = pattern.removeprefix("!").rstrip(" ").removesuffix("/**") or "/**"
    glob = pattern.removesuffix("/").replace("\\(", "(").replace("\\)", ")")
    glob = "".join(f"\\{letter}" if letter in "{}()!" else letter for letter in glob)
    glob = glob.removeprefix("/") if "/" in glob else f"**/{glob}"
    return glob, is_exception, pattern.endswith("/")
