"""The folders that must not be wiped, and whether a pattern takes one of them."""

from tenterhook.base.record import Record
from tenterhook.core.context import Context
from tenterhook.hooks.command_guard import rules
from tenterhook.shell import expansion, words
from tenterhook.system import checkouts, files, paths

# The system does not work without these, or with other owners and modes in them.
VITAL = (
    "/", "/bin", "/boot", "/dev", "/etc", "/lib", "/lib64", "/sbin", "/usr", "/usr/bin", "/usr/lib",
    "/usr/lib64", "/usr/sbin", "/usr/share", "/var", "/var/lib", "/System", "/Library",
    "/private/etc", "/private/var",
)  # fmt: skip
_OTHER_TREES = (
    "/home", "/media", "/mnt", "/nix", "/opt", "/proc", "/root", "/srv", "/sys", "/usr/include",
    "/usr/local", "/Applications", "/Users", "/Volumes",
)  # fmt: skip
_IN_HOME = (".config", ".gnupg", ".local", ".ssh", "Desktop", "Documents", "Library", "Pictures")
_IN_REPOSITORY = (".git", ".git/objects", ".git/objects/pack", ".git/refs", ".git/refs/heads")


class Place(Record):
    """A protected folder."""

    path: str
    rule: rules.Rule
    title: str


def protected(context: Context) -> list[Place]:
    """Return the places, the gravest loss first. One behind a link is there under both paths."""
    home = context.request.home() and paths.normalize(context.request.home())
    project = paths.normalize(context.project)
    # The project may be a subfolder or a worktree of the checkout that has the history.
    checkout = checkouts.repository_root(project)
    trees = [tree for tree in (*VITAL, *_OTHER_TREES) if tree == "/" or tree != home]
    own: list[tuple[str, rules.Rule, str]] = []
    if home:
        own.append((home, rules.WIPE_HOME, "the home folder"))
    own += [(folder, rules.WIPE_PROJECT, "the project") for folder in (project, checkout)]
    if home:
        own += [(f"{home}/{name}", rules.WIPE_HOME, "the user's folder") for name in _IN_HOME]
    own += [
        (paths.join(folder, name), rules.WIPE_REPOSITORY, "the project's history in")
        for folder in dict.fromkeys((project, checkout))
        for name in _IN_REPOSITORY
    ]
    return [Place(path=tree, rule=rules.WIPE_SYSTEM, title="the system's") for tree in trees] + [
        Place(path=spelling, rule=rule, title=title)
        for path, rule, title in own
        for spelling in dict.fromkeys((path, paths.resolve(path)))
    ]


class Target:
    """What one absolute pattern in a command takes."""

    def __init__(self, pattern: str, *, is_recursive: bool) -> None:
        self._parts = _parts(pattern)
        self._wild = [expansion.is_wild(part) for part in self._parts]
        self._literal = [expansion.literal(part) for part in self._parts]
        self._is_recursive = is_recursive
        self._emptied = len(self._parts)  # How many parts are left without a final `/*`.
        while self._emptied and not self._parts[self._emptied - 1].strip("*"):
            self._emptied -= 1

    def takes(self, place: Place) -> bool:
        """Tell whether it is the place, a folder above it, or all that is in it."""
        names = _parts(place.path)
        if len(self._parts) <= len(names):
            if not self._starts(names, len(self._parts)):
                return False
            return not any(self._wild) or (self._is_recursive and files.exists(place.path))
        # `rm *` takes only the files at the top, which in a project may well be meant.
        reaches = self._is_recursive or place.rule is not rules.WIPE_PROJECT
        return reaches and self._emptied == len(names) and self._starts(names, len(names))

    def _starts(self, names: list[str], count: int) -> bool:
        return all(
            expansion.matches(self._parts[at], name)
            if self._wild[at]
            else self._literal[at] == name
            for at, name in enumerate(names[:count])
        )


def targets(word: str, folder: str, *, is_recursive: bool) -> list[Target]:
    """Return what a word takes: as it is written, and past the links that lead there."""
    found = []
    for pattern in expansion.patterns(word, folder):
        parts = _parts(pattern)
        wild = [at for at, part in enumerate(parts) if expansion.is_wild(part)]
        # A link that is the last part is itself removed, unless a slash follows it.
        fixed = wild[0] if wild else len(parts) - (paths.name(word) not in ("", "."))
        real = paths.resolve(expansion.literal("/" + "/".join(parts[:fixed])))
        found += [pattern, "/".join([words.pattern_of(real).rstrip("/"), *parts[fixed:]])]
    return [Target(pattern, is_recursive=is_recursive) for pattern in dict.fromkeys(found)]


def _parts(path: str) -> list[str]:
    return [part for part in path.split("/") if part]
