"""Removing the state of sessions and projects that have been quiet for a long time.

The state folder may be one that the user keeps other things in. So a folder is removed only when
its name and every file in it are of the kinds that we write.
"""

from tenterhook.base.patterns import Pattern
from tenterhook.system import files, paths

_DAY = 86_400
KEEP_DAYS = 30

_FOLDER_NAMES = {"sessions": Pattern(r"[\w-]{1,80}"), "projects": Pattern(r"[0-9a-f]{16}")}
_RECORD = Pattern(r'\{"version":\d++,"data":\{|\[\d++,"[^"]*+","/')
_FINGERPRINTED = Pattern(r"(?:lean-copy\.|shown\.|output-|patch\.)[0-9a-f]{16}(?:\.txt|\.json)?")
# Names that others use too, so they prove nothing alone.
_COMMON_NAMES = ("checkpoint.md", "bin/mk")
_LAUNCHER = b"#!/bin/sh\n# Written by tenterhook.\n"
_TEMPORARY = Pattern(r"\.\d++\.tmp$")


def sweep_daily(folder: str, now: float) -> None:
    """Remove what has expired, unless that was done in the last day."""
    marker = f"{folder}/swept"
    if abs(now - _changed_at(marker)) < _DAY or not files.is_folder(folder):
        return
    files.touch(marker)
    for group, pattern in _FOLDER_NAMES.items():
        for name in files.list_folder(f"{folder}/{group}"):
            if pattern.fullmatch(name):
                _remove_if_expired(f"{folder}/{group}/{name}", now - KEEP_DAYS * _DAY)


def _remove_if_expired(folder: str, oldest: float) -> None:
    if (
        _changed_at(folder) >= oldest
        or paths.link_target(folder)
        or paths.link_target(f"{folder}/bin")
    ):
        return
    names = files.list_folder(folder)
    if "bin" in names and files.is_folder(f"{folder}/bin"):
        names.remove("bin")
        names += [f"bin/{name}" for name in files.list_folder(f"{folder}/bin")]
    if any(_changed_at(f"{folder}/{name}") >= oldest for name in names):
        return
    uncertain = [name for name in names if not _is_ours(folder, name)]
    if uncertain == names or not all(_may_be_ours(folder, name) for name in uncertain):
        return
    # Remove the files that identify the folder as ours last, so an interrupted sweep can resume.
    for name in dict.fromkeys(uncertain + names):
        files.remove(f"{folder}/{name}")
    files.remove_empty_folder(f"{folder}/bin")
    files.remove_empty_folder(folder)


def _is_ours(folder: str, name: str) -> bool:
    if name.endswith(".jsonl"):
        return bool(_RECORD.match(files.read_part(f"{folder}/{name}", 0, 200).decode("latin-1")))
    if name.startswith("bin/"):
        return files.read_part(f"{folder}/{name}", 0, len(_LAUNCHER)) == _LAUNCHER
    return bool(_FINGERPRINTED.fullmatch(name))


def _may_be_ours(folder: str, name: str) -> bool:
    """Tell whether a file could be a hook's side file, or left by a hook that was killed."""
    if name in _COMMON_NAMES or _TEMPORARY.search(name):
        return True
    status = files.status(f"{folder}/{name}")
    return name.endswith(".jsonl") and status is not None and not status.st_size


def _changed_at(path: str) -> float:
    status = files.status(path)
    return status.st_mtime if status else 0
