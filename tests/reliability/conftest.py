import subprocess
from pathlib import Path

import pytest

from tests.support import formats, workday
from tests.support.needs import NAMESPACES, need


@pytest.fixture
def furnished(program):
    workday.furnish(program)
    return program


@pytest.fixture
def sample_state(program):
    """The state folder as the first release left it, with a file for every topic."""
    formats.restore_state(program)
    yield
    # The sample log has a fault of its own, which is not the test's.
    if (log := program.state / "log.jsonl").is_file():
        log.write_text(log.read_text().removeprefix((formats.STATE / "log.jsonl").read_text()))


class SmallDisk:
    """A tmpfs in a mount namespace of its own, reached through the shell that holds it."""

    def __init__(self, shell, folder):
        self._shell = shell
        self._folder = folder
        self.path = Path(f"/proc/{shell.pid}/root{folder}")
        self._mount("-t tmpfs -o size=256k tmpfs")

    def _mount(self, arguments):
        print(f"mount {arguments} '{self._folder}'; echo $?", file=self._shell.stdin, flush=True)
        assert self._shell.stdout.readline() == "0\n"

    def make_read_only(self):
        self._mount("-o remount,bind,ro")

    def fill(self):
        with pytest.raises(OSError, match="No space left"):
            (self.path / "ballast").write_bytes(bytes(1 << 20))

    def free(self):
        (self.path / "ballast").unlink()


@pytest.fixture
def disk(program, tmp_path):
    """The disk that the program's home is on."""
    need(NAMESPACES, "mount")
    folder = tmp_path.resolve() / "disk"
    folder.mkdir()
    with subprocess.Popen(
        ["unshare", "--map-root-user", "--mount", "sh"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as shell:
        small = SmallDisk(shell, folder)
        program.home = small.path
        yield small
