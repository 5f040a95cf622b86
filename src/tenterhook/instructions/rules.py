"""The rule files of Cursor, Copilot and Claude Code: where they are and which files they cover."""

from __future__ import annotations

import posix

from tenterhook.base import files, paths

EVERY_FILE = "**"
CLAUDE_FOLDER = ".claude/rules"
# In each folder of a project: the folders of rules, and how their files' names end.
_FOLDERS = {
    ".cursor/rules": (".mdc", ".md"),
    ".github/instructions": (".instructions.md",),
    CLAUDE_FOLDER: (".md", ".mdc"),
}
_WHOLE_PROJECT = (".github/copilot-instructions.md", ".cursorrules")
_SCOPE_KEYS = ("globs", "glob", "paths", "applyto")
_MOST_FOLDERS = 100


def find(project: str, folder: str, skipped: list[str]) -> list[str]:
    """Return the rules kept in one folder of a project, given as "" or "a/b/", as seen from it."""
    found: list[str] = []
    base = f"{project}/{folder}"
    for source, endings in _FOLDERS.items():
        if posix.access(base + source, posix.F_OK):
            found += _walk(base, source, endings, skipped)
    if not folder:
        found += [name for name in _WHOLE_PROJECT if posix.access(base + name, posix.F_OK)]
    return found


def _walk(base: str, source: str, endings: tuple[str, ...], skipped: list[str]) -> list[str]:
    found, pending = [], [source]
    for folder in pending:
        for name in files.list_folder(base + folder):
            entry = f"{folder}/{name}"
            if name.lower().endswith(endings):
                # `._NAME` is what macOS leaves beside a file on a foreign disk.
                found += [] if name.startswith("._") else [entry]
            elif (
                name not in skipped
                and len(pending) < _MOST_FOLDERS
                and files.is_folder(base + entry)
                and not paths.is_inside(paths.resolve(base + folder), paths.resolve(base + entry))
            ):
                pending.append(entry)
    return found


def scope(rule: str, text: str) -> list[str]:
    """Return the globs of a rule, named as `find` names it; none if it is only used on request."""
    from tenterhook.base import front_matter

    settings, _ = front_matter.split(text)
    always = front_matter.as_boolean(settings.get("alwaysapply", ""))
    listed = [it for key in _SCOPE_KEYS for it in front_matter.as_list(settings.get(key, ""))]
    by_default = not listed and always is None and rule.startswith(CLAUDE_FOLDER)
    if always or by_default or rule in _WHOLE_PROJECT:
        return [EVERY_FILE]
    return [_from_root(glob) for glob in listed]


def _from_root(glob: str) -> str:
    """Read `/src` and `src/` as in an ignore file: picomatch would match no file with them."""
    mark = "!" if _excludes(glob) else ""
    glob = glob.removeprefix(mark)
    return mark + (f"{glob}**" if glob.endswith("/") else glob).removeprefix("/")


def _excludes(glob: str) -> bool:
    return glob.startswith("!") and not glob.startswith("!(")


def matching_glob(listed: list[str], names: list[str]) -> str:
    """Return the first glob that covers one of a file's names, unless a `!` glob excludes it."""
    if listed == [EVERY_FILE]:
        return EVERY_FILE
    from tenterhook.base.globs import matches

    exclusions = [glob for glob in listed if _excludes(glob)]
    for glob in [it for it in listed if not _excludes(it)] or exclusions[:1]:
        if any(matches(glob, name) for name in names):
            return glob if all(matches(it, name) for it in exclusions for name in names) else ""
    return ""
