"""Starting other programs."""

import signal
import subprocess
import sys

import pytest

from tenterhook.system import process
from tenterhook.system.request import PROCESS


def test_a_request_to_end_during_the_start_leaves_nothing_running(monkeypatch):
    started, popen = [], subprocess.Popen

    def start(*arguments, **options):
        started.append(popen(*arguments, **options))
        signal.raise_signal(signal.SIGTERM)
        return started[0]

    monkeypatch.setattr(subprocess, "Popen", start)
    handler = signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        with pytest.raises(SystemExit):
            process.run(process.Job(argv=["sleep", "20"], seconds=30), PROCESS)
    finally:
        signal.signal(signal.SIGTERM, handler)
    assert started[0].poll() == -signal.SIGKILL
