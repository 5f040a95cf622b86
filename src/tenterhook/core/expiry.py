"""Removing the state of sessions and projects that have been quiet for a long time."""

from __future__ import annotations

from tenterhook.base import files

_DAY = 86_400
KEEP_DAYS = 30


def sweep_daily(folder: str, now: float) -> None:
    """Remove what has expired, unless that was done in the last day."""
    marker = f"{folder}/swept"
    if abs(now - _changed_at(marker)) < _DAY or not files.is_folder(folder):
        return
    files.write_atomically(marker, b"")
    oldest = now - KEEP_DAYS * _DAY
    for group in ("sessions", "projects"):
        for name in files.list_folder(f"{folder}/{group}"):
            entry = f"{folder}/{group}/{name}"
            if _changed_at(entry) < oldest and all(
                _changed_at(f"{entry}/{file}") < oldest for file in files.list_folder(entry)
            ):
                import shutil

                shutil.rmtree(entry, ignore_errors=True)


def _changed_at(path: str) -> float:
    status = files.status(path)
    return status.st_mtime if status else 0
