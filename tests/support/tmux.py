"""Real tmux servers whose sockets all lie in one scratch folder."""

import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.needs import need


class Tmux:
    def __init__(self, folder, home):
        self.folder = folder
        self.env = {"TMUX_TMPDIR": str(folder), "HOME": str(home), "PATH": "/usr/bin:/bin"}

    def shell(self, line):
        command = ["bash", "-c", line]
        return subprocess.run(
            command, env=self.env, cwd=self.folder, capture_output=True, text=True, timeout=30
        )

    def names(self, server=""):
        return self.shell(f"tmux {server} ls -F '#{{session_name}}'").stdout.splitlines()


@contextmanager
def scratch_tmux(home):
    need("tmux")
    # A socket's path is limited to about 100 bytes, which pytest's folders can exceed.
    with tempfile.TemporaryDirectory(prefix="tmux", dir="/tmp") as folder:
        tmux = Tmux(Path(folder), home)
        try:
            yield tmux
        finally:
            for path in tmux.folder.rglob("*"):
                if path.is_socket():
                    tmux.shell(f"tmux -S '{path}' kill-server")
