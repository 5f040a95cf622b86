"""What `make` says on a machine that lacks something."""

import shutil
import subprocess
import sys

import pytest

from tests.support.program import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the advice is for Linux")


def complaint(tmp_path, **env):
    # A copy, so that a check that wrongly passes cannot touch the real dist/env.
    shutil.copytree(ROOT / "build", tmp_path / "build")
    command = [sys.executable, "-S", "-m", "build.environment"]
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "dist").exists()
    return done.stderr


def test_it_names_the_packages_of_a_missing_compiler(tmp_path):
    assert "apt-get install gcc libc6-dev libsqlite3-dev" in complaint(tmp_path, PATH=str(tmp_path))


def test_it_names_only_the_library_that_is_missing(tmp_path):
    compiler = tmp_path / "cc"
    compiler.write_text(
        "#!/bin/sh\ncase $1 in *sqlite*) echo libsqlite3.a;; *) echo /lib/a;; esac\n"
    )
    compiler.chmod(0o755)
    text = complaint(tmp_path, PATH="/usr/bin:/bin", CC=str(compiler))
    assert text.endswith("apt-get install libsqlite3-dev\n")


def test_it_says_which_python_it_needs(tmp_path):
    assert "found no Python 3.11" in complaint(tmp_path, PYTHON="/bin/false")
