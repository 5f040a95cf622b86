"""The record of what `install` did, which lets `uninstall` undo exactly that."""

import json
from pathlib import PurePath

from tenterhook.base import jsonio
from tenterhook.hosts.setup.settings_file import SettingsFile
from tenterhook.system import plan

FORMAT_VERSION = 1


class Receipt:
    """What is installed where. Without one, `uninstall` still removes all that is plainly ours."""

    def __init__(self, state_folder: str) -> None:
        self._path = plan.records_folder(state_folder) / "receipt.json"
        try:
            stored = dict(json.loads(plan.read(self._path) or b"{}"))
        except (ValueError, TypeError):
            stored = {}
        # By the file that holds a registration: its host.
        self.registrations: dict[str, str] = jsonio.get_object(stored, "registrations")
        # By settings file: its text before our first change, or None if we created it.
        self.originals: dict[str, str | None] = jsonio.get_object(stored, "originals")
        # By settings file: what `--recommended` added, as `env` and `allow`, or as `settings`.
        self.extras: dict[str, jsonio.JsonObject] = jsonio.get_object(stored, "extras")
        # By local settings file: the folders of commands, one for each worktree that it serves.
        self.command_folders: dict[str, list[str]] = jsonio.get_object(stored, "command_folders")
        # By the file that holds a registration: its commands' first file, with `{}` for the name.
        self.command_files: dict[str, str] = jsonio.get_object(stored, "command_files")
        # By path: what kind of thing we made there, `program`, `link` or `folder`.
        self.created: dict[str, str] = jsonio.get_object(stored, "created")

    def remember(self, file: SettingsFile) -> None:
        """Keep a file's text from before our first change."""
        self.originals.setdefault(str(file.path), None if file.raw is None else file.raw.decode())

    def original(self, file: SettingsFile) -> bytes | None:
        """Return that text, or None if there was no file or nothing was kept."""
        kept = self.originals.get(str(file.path))
        return None if kept is None else kept.encode()

    def plan_restoring(self, changes: plan.Plan, file: SettingsFile) -> None:
        """Plan to write a file, with its original bytes if only our entries had changed it."""
        original = self.original(file)
        if str(file.path) in self.originals and file.says_the_same_as(original):
            changes.write(file.path, original)
            del self.originals[str(file.path)]
        else:
            changes.write(file.path, file.render())

    def note_new_folders(self, path: PurePath) -> None:
        """Record the folders that writing a file will create."""
        self.created |= {
            str(folder): "folder" for folder in path.parents if not plan.exists(folder)
        }

    def as_change(self) -> plan.Change:
        """Return the change that saves the record. It is private: settings can hold secrets."""
        parts = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        content = json.dumps({"version": FORMAT_VERSION, **parts}, indent=2).encode()
        return plan.Change(
            path=self._path, before=plan.read(self._path), after=content, mode=0o600, is_users=False
        )
