"""The ignore files of a project."""

from tenterhook.base import globs
from tenterhook.system import files, paths

_SIZE_LIMIT = 1 << 20


class IgnoreFiles:
    """Those of some names in a root. Of `.gitignore`, the ones in its folders count too."""

    def __init__(self, root: str, names: tuple[str, ...]) -> None:
        self._root, self._names = root, names
        self._lines: dict[str, list[str]] = {}

    def cover(self, path: str) -> bool:
        """Tell whether a file is ignored. A later file's exception outranks an earlier one's."""
        if not paths.is_inside(path, self._root):
            return False
        relative, lines = paths.relative(path, self._root), []
        for name in self._names:
            lines += self._read("", name)
            parts = relative.split("/")[:-1] if name == ".gitignore" else []
            for depth in range(1, len(parts) + 1):
                lines += self._read("/".join(parts[:depth]), name)
        return bool(lines) and globs.ignoring_line(lines, relative) is not None

    def _read(self, folder: str, name: str) -> list[str]:
        path = paths.join(f"{self._root}/{folder}".rstrip("/") or "/", name)
        if path not in self._lines:
            try:
                lines = files.read_text(path, _SIZE_LIMIT).splitlines()
            except OSError:
                lines = []
            rules = [line for line in lines if line.strip() and not line.startswith("#")]
            self._lines[path] = [_from_root(rule, folder) for rule in rules] if folder else rules
        return self._lines[path]


def _from_root(rule: str, folder: str) -> str:
    glob = rule.removeprefix("!")
    below = glob.lstrip("/") if "/" in glob.rstrip("/ ") else f"**/{glob}"
    return f"{'!' * rule.startswith('!')}/{folder}/{below}"
