"""What a shell's own commands do to its variables and its folder, which is the variable `PWD`."""

from tenterhook.system import files, paths

MAX_VARIABLES = 100
# No variable can have these names.
TOP_LEVEL = "git rev-parse --show-toplevel"  # What that command prints in the first folder.
_PUSHED = "pushed folders"
_LONGEST_VALUE = 1000
_DECLARING = ("export", "local", "readonly", "declare", "typeset")
_FORGETTING = ("read", "unset", "mapfile", "readarray", "getopts")
_MOVING = ("cd", "pushd", "popd")
_POWERSHELL_MOVING = ("set-location", "push-location", "pop-location", "sl", "chdir")


def assignment(word: str) -> tuple[str, str] | None:
    """Return the name and value of a word such as `NAME=value`."""
    name, equals, value = word.partition("=")
    return (name, value) if equals and name.removesuffix("+").isidentifier() else None


def after(words: list[str], known: dict[str, str]) -> dict[str, str]:
    """Return the variables that are known after a command. `known` itself is never changed."""
    name, *arguments = words[len(words) > 1 and words[0] in ("builtin", "command") :]
    if name in _MOVING:
        return _moved(name, arguments, known)
    if name.lower() in _POWERSHELL_MOVING or (name == "eval" and "cd " in " ".join(arguments)):
        return without(known, ["PWD"])
    if name in _FORGETTING:
        return without(known, arguments)
    if name in ("for", "select"):
        return without(known, arguments[:1])
    if name in _DECLARING or all(map(assignment, words)):
        return updated(known, dict(filter(None, map(assignment, words))))
    return known


def updated(known: dict[str, str], settings: dict[str, str]) -> dict[str, str]:
    """Return the variables with some set. Beyond the limits on number and size, one is unknown."""
    known = without(known, [name.removesuffix("+") for name in settings])
    for name, value in settings.items():
        if len(known) < MAX_VARIABLES and len(value) <= _LONGEST_VALUE and name[-1] != "+":
            known[name] = value
    return known


def without(known: dict[str, str], names: list[str]) -> dict[str, str]:
    """Return a copy of the variables in which some are unknown."""
    known = dict(known)
    for name in names:
        known.pop(name, None)
    return known


def common(one: dict[str, str], other: dict[str, str]) -> dict[str, str]:
    """Return what is known after either of two branches."""
    return {name: value for name, value in one.items() if other.get(name) == value}


def after_function(outside: dict[str, str], inside: dict[str, str]) -> dict[str, str]:
    """Return the variables without those that a function sets, as it may be called at any time."""
    changed = [name for name, value in inside.items() if outside.get(name) != value]
    return without(outside, [*changed, "PWD"] if _PUSHED in inside else changed)


def cannot_enter(words: list[str], known: dict[str, str]) -> bool:
    """Tell whether a command is a `cd` to a folder that is not there now."""
    target = _moved("cd", words[1:], known).get("PWD") if words[0] == "cd" else ""
    return bool(target) and not files.is_folder(target or "")


def absolute(path: str, folder: str) -> str:
    """Return a path in full and normalised, or an empty string if a part of it is unknown."""
    if not path or not (folder or path[0] == "/"):
        return ""
    path = paths.join(folder, path)
    return paths.normalize(path) if paths.is_possible(path) else ""


def in_folder(known: dict[str, str], folder: str) -> dict[str, str]:
    """Return the variables as they are in another folder, which is empty if unknown."""
    return known | {"PWD": folder} if folder else without(known, ["PWD"])


def output_of(words: list[str], known: dict[str, str]) -> str | None:
    """Return what a command prints, if it only prints a folder that is known."""
    if words[0] == "pwd":
        return known.get("PWD")
    top = known.get(TOP_LEVEL)
    is_top = top and words == TOP_LEVEL.split() and paths.is_inside(known.get("PWD", ""), top)
    return top if is_top else None


def _moved(name: str, arguments: list[str], known: dict[str, str]) -> dict[str, str]:
    here, pushed = known.get("PWD", ""), known.get(_PUSHED, "")
    operands = [word for word in arguments if word == "-" or not word.startswith("-")]
    if name == "popd":
        target, _, pushed = pushed.partition("\0")
    elif not operands:
        target = known.get("HOME", "") if name == "cd" else ""
    else:
        target = known.get("OLDPWD", "") if operands[0] == "-" else operands[0] or here
    if name == "pushd":
        pushed = f"{here}\0{pushed}" if len(pushed) < paths.LONGEST else ""
    is_glob = any(letter in target for letter in "*?{")
    known = known | {_PUSHED: pushed, "OLDPWD": here or "\0"}
    return in_folder(known, "" if is_glob else absolute(target, here))
