"""Shell scripts that make `mk` and `tenterhook` in the agent's shell start this program."""

from tenterhook.base import text
from tenterhook.system import files

MK_COMMANDS = (
    *("search", "find", "failed", "strategies", "stats", "partials", "resubmittable"),
    *("init", "note", "refute", "help", "-h", "--help"),
)
_HEADER = b"#!/bin/sh\n# Written by tenterhook.\n"  # By this, old state is known to be ours.

# The search is left to the script, because the agent's PATH is not the one that hooks see.
_MK = """\
case $1 in
%s) ;;
*)
    # Any other command belongs to the mk that this one hides. Ours name tenterhook.entry.
    set -f
    IFS=:
    for folder in $PATH; do
        case $folder in /*) ;; *) continue ;; esac
        [ -f "$folder/mk" ] && [ -x "$folder/mk" ] && [ ! "$folder/mk" -ef %s ] || continue
        grep -qsF tenterhook.entry "$folder/mk"
        [ $? = 1 ] && exec "$folder/mk" "$@"
    done
    ;;
esac
exec %s mk "$@"
"""


def write_mk(folder: str, command: list[str]) -> None:
    """Write an `mk` that runs our commands, and passes the rest to another `mk` on the PATH."""
    script = _MK % ("|".join(MK_COMMANDS), _quoted(command[:1]), _quoted(command))
    _write(f"{folder}/mk", script)


def write_tenterhook(folder: str, command: list[str]) -> None:
    """Write a `tenterhook`, for a program that was installed under another name."""
    _write(f"{folder}/tenterhook", f'exec {_quoted(command)} "$@"\n')


def _quoted(command: list[str]) -> str:
    return " ".join(map(text.shell_quote, command))


def _write(path: str, body: str) -> None:
    script = _HEADER + body.encode("utf-8", "surrogateescape")
    if not files.is_file(path) or files.read_bytes(path) != script:
        files.write_atomically(path, script, 0o700)
