"""Checks the machine's tools and sets up dist/env. Needs only the standard library."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

from build.common import DIST, ROOT, BuildError, compiler, run

ENVIRONMENT = DIST / "env"
VERSIONS = ("3.11", "3.12", "3.13")
# What the static link needs, and the Debian package that has it.
PROGRAMS = {"patchelf": "patchelf"}
ARCHIVES = {
    "libc.a": "libc6-dev",
    "libsqlite3.a": "libsqlite3-dev",
    "libssl.a": "libssl-dev",
    "libz.a": "zlib1g-dev",
    "libexpat.a": "libexpat1-dev",
}

# Prints what an interpreter lacks.
_PROBE = """
import importlib.util, os, sys, sysconfig
value = sysconfig.get_config_var
if "%d.%d" % sys.version_info[:2] not in sys.argv[1:]:
    print("version")
elif not importlib.util.find_spec("ensurepip"):
    print("venv")
if not os.path.exists(value("INCLUDEPY") + "/Python.h"):
    print("dev")
elif sys.platform == "linux" and not os.path.exists(value("LIBPL") + "/" + value("LIBRARY")):
    print("dev")
"""


def candidates() -> list[str]:
    """Return the interpreters to try. The system's, which has more built in, comes first."""
    if os.environ.get("PYTHON"):
        return [os.environ["PYTHON"]]
    names = [*(f"python{version}" for version in VERSIONS), "python3"]
    folders = ["/usr/bin"] if sys.platform == "linux" else []
    found = (shutil.which(name, path=path) for path in [*folders, None] for name in names)
    return list(dict.fromkeys(path for path in found if path))


def lacks(python: str) -> list[str]:
    """Return what keeps an interpreter from being used: `version`, `venv` or `dev`."""
    try:
        result = subprocess.run(
            [python, "-c", _PROBE, *VERSIONS], capture_output=True, text=True, check=True
        )
    except (OSError, subprocess.CalledProcessError):
        return ["version"]
    return result.stdout.split()


def choose_python() -> tuple[str, list[str]]:
    """Return the best interpreter and the packages that it still needs."""
    usable = [(python, lacks(python)) for python in candidates()]
    usable = [(python, missing) for python, missing in usable if "version" not in missing]
    if not usable:
        raise BuildError(
            f"found no Python {' or '.join(VERSIONS)}. Install one, or name it: make PYTHON=PATH"
        )
    python, missing = min(usable, key=lambda choice: bool(choice[1]))
    return python, [f"python3-{part}" for part in missing]


def missing_tools() -> dict[str, str]:
    """Return each missing program or library with the Debian package that has it."""
    if not shutil.which(compiler()[0]):
        return {"a C compiler": "gcc", **(ARCHIVES if sys.platform == "linux" else {})}
    if sys.platform != "linux":
        return {}
    missing = {name: package for name, package in PROGRAMS.items() if not shutil.which(name)}
    for name, package in ARCHIVES.items():
        # The compiler prints the bare name when it has no such file.
        if not Path(run(*compiler(), f"-print-file-name={name}").strip()).is_absolute():
            missing[name] = package
    return missing


def main() -> None:
    """Make dist/env match the lock file, or say what to install first."""
    python, packages = choose_python()
    missing = {**{package: package for package in packages}, **missing_tools()}
    if missing:
        raise BuildError(
            f"this machine lacks {', '.join(missing)}. On Debian or Ubuntu, run:\n"
            f"  sudo apt-get install {' '.join(missing.values())}"
        )
    inside = ENVIRONMENT / "bin" / "python"
    if not (ENVIRONMENT / "bin" / "pip").exists() or lacks(str(inside)):
        print(f"Setting up dist/env with {python}", flush=True)
        run(python, "-m", "venv", "--clear", ENVIRONMENT)
    install = (inside, "-m", "pip", "install", "--no-deps")
    run(*install, "--require-hashes", "--requirement", ROOT / "requirements.lock")
    run(*install, "--no-build-isolation", "--editable", ROOT)


if __name__ == "__main__":
    main()
