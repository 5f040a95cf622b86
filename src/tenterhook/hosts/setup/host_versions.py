"""Which version of a host is installed, and whether it is new enough."""

import re

from tenterhook.base.record import Record
from tenterhook.core.config import Config
from tenterhook.hosts.setup import program
from tenterhook.hosts.setup.findings import Finding, broken, ok
from tenterhook.system import files, process
from tenterhook.system.request import Request

Version = tuple[int, ...]

_SECONDS = 15
_NUMBER = re.compile(r"^\D{0,20}(\d{1,6})\.(\d{1,6})\.(\d{1,6})", re.MULTILINE)


class HostProgram(Record):
    """How a host is started, and the oldest version that we work in."""

    title: str
    command: str
    usual_folders: tuple[str, ...]  # Under the home folder, and often not on a script's PATH.
    oldest: Version
    offline: dict[str, str] | None = None  # Variables that keep `--version` off the network.

    def locate(self, config: Config) -> str:
        """Return the copy that the user would start, or an empty string."""
        folders = config.request.getenv("PATH").split(":")
        folders += [f"{config.request.home()}/{folder}" for folder in self.usual_folders]
        for path in (f"{folder}/{self.command}" for folder in folders if folder.startswith("/")):
            if process.is_program(path) and not program.came_with_project(path, config):
                return path
        return ""

    def installed(self, config: Config) -> Version:
        """Return the version of that copy; empty if it is not known."""
        path = self.locate(config)
        return self._ask(path, config.request) if path else ()

    def _ask(self, path: str, request: Request) -> Version:
        # In an empty folder: a host's runtime loads settings and scripts from the one it starts in.
        with files.scratch_folder() as scratch:
            job = process.Job(
                argv=[path, "--version"], seconds=_SECONDS, folder=scratch, variables=self.offline
            )
            try:
                done = process.run(job, request)
            except OSError:
                return ()
        found = _NUMBER.search(done.stdout) if done.code == 0 else None
        version = tuple(map(int, found.groups())) if found else ()
        return version if any(version) else ()  # A development build calls itself 0.0.0.

    def too_old(self, version: Version) -> str:
        """Return a sentence if a version is older than the oldest, else an empty string."""
        if not version or version >= self.oldest:
            return ""
        needed = f"tenterhook needs {spelled(self.oldest)} or newer"
        return f"{self.title} {spelled(version)} is too old: {needed}."

    def check(self, version: Version, host: str) -> Finding:
        """Return what `doctor` says of a version. `host` is the name that `--host` takes."""
        if too_old := self.too_old(version):
            return broken(too_old, f"Update it, or run `tenterhook uninstall --host {host}`.")
        if version:
            return ok(f"{self.title} {spelled(version)} is new enough.")
        unchecked = f"{self.title}'s version was not checked, as `{self.command}` gave none"
        return ok(f"{unchecked}; tenterhook needs {spelled(self.oldest)} or newer.")


def spelled(version: Version) -> str:
    """Return a version as people write it."""
    return ".".join(map(str, version))
