"""Programs that only some tests use. Without one they are skipped by name, but fail in CI."""

import os
import shutil
import subprocess
import sys
from functools import cache

import pytest

from tests.support.program import BINARY

NAMESPACES = "user namespaces"
STATIC = "the static binary"
_SYSTEM = "/usr/sbin:/usr/bin:/sbin:/bin"  # Tests give their children no other PATH.


def need(*wanted):
    """End the test unless each is there: a program's name, a file's path, NAMESPACES or STATIC."""
    if missing := [str(name) for name in wanted if not has(name)]:
        reason = f"needs {' and '.join(missing)}"
        pytest.fail(reason, pytrace=False) if os.environ.get("CI") else pytest.skip(reason)


@cache
def has(name):
    if name == NAMESPACES:
        trial = ["unshare", "--map-root-user", "--net", "--mount", "true"]
        return has("unshare") and not subprocess.run(trial, capture_output=True).returncode
    if name == STATIC:
        return sys.platform == "linux" and BINARY.exists() and not _has_loader()
    return bool(shutil.which(name, path=_SYSTEM))


def _has_loader():
    from elftools.elf.elffile import ELFFile

    with BINARY.open("rb") as file:
        return any(segment["p_type"] == "PT_INTERP" for segment in ELFFile(file).iter_segments())
