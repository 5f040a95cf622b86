"""Runs the binary where it has nothing: no libraries, no /proc, no Python."""

import os
import platform
import shutil
import struct
import subprocess

from tests.support.needs import NAMESPACES, need
from tests.support.program import BINARY, Answer

MEMFD_CREATE = {"x86_64": 319, "aarch64": 279}[platform.machine()]


def run_in_chroot(root, *arguments, stdin="", env=None):
    """Run a copy of the binary in a root that holds only what the test has put there."""
    need("chroot", *([NAMESPACES] if os.geteuid() else []))
    if not (root / "tenterhook").exists():
        shutil.copy(BINARY, root / "tenterhook")
    chroot = shutil.which("chroot", path="/usr/sbin:/usr/bin:/sbin:/bin")
    as_root = [] if os.geteuid() == 0 else [shutil.which("unshare"), "--map-root-user"]
    done = subprocess.run(
        [*as_root, chroot, root, "/tenterhook", *arguments],
        input=stdin,
        env=env or {},
        capture_output=True,
        text=True,
        timeout=60,
    )
    return Answer(done.returncode, done.stdout, done.stderr)


def refuse_memfd():
    """Make memfd_create fail with EPERM in this process and its children, as sandboxes do."""
    import ctypes

    steps = [
        (0x20, 0, 0, 0),  # Load the number of the system call.
        (0x15, 0, 1, MEMFD_CREATE),
        (0x06, 0, 0, 0x00050001),  # Fail with errno 1.
        (0x06, 0, 0, 0x7FFF0000),  # Allow.
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    prctl = ctypes.CDLL(None).prctl
    no_new_privileges, set_seccomp, filter_mode = 38, 22, 2
    assert prctl(no_new_privileges, *map(ctypes.c_ulong, (1, 0, 0, 0))) == 0
    assert prctl(set_seccomp, ctypes.c_ulong(filter_mode), program) == 0
