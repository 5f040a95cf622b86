"""Builds the Linux executable: compile, link, record a snapshot, link again."""

from __future__ import annotations

from pathlib import Path

from build import compilation, snapshot, staging
from build.common import BuildError, run
from build.linking import Linker

SIZE_LIMIT = 25_000_000
_VARIABLES = {
    "CFLAGS": "-fno-pie -ffunction-sections -fno-asynchronous-unwind-tables",
    "LDFLAGS": "-no-pie",
}


def compile_program(work: Path, release_url: str) -> None:
    """Compile the package to object files."""
    program = staging.stage(work / "source", "snapshot", release_url)
    options = ("--mode=standalone", "--static-libpython=yes", "--for-static-link")
    compilation.run_nuitka(program, work, *options, **_VARIABLES)


def assemble(work: Path) -> bytes:
    """Return the finished executable, made from the compiled objects."""
    objects, modules = compilation.object_files(work), compilation.extension_modules(work)
    linker = Linker(objects, modules, work / "link")
    recorder = linker.link(None)
    memory = snapshot.record(recorder)
    unstripped = linker.link(next(iter(memory.values())))
    snapshot.check_same_layout(recorder, unstripped)
    # Kept with its symbols, for profilers and debuggers.
    unstripped.write_bytes(snapshot.apply(memory, unstripped.read_bytes()))
    stripped = unstripped.with_name("tenterhook")
    run("strip", "-o", stripped, unstripped)
    run(stripped, "--version")
    if (size := stripped.stat().st_size) > SIZE_LIMIT:
        raise BuildError(f"the executable has {size:,} bytes; the limit is {SIZE_LIMIT:,}")
    return stripped.read_bytes()


def make_executable(work: Path, release_url: str) -> bytes:
    """Return the finished executable."""
    compile_program(work, release_url)
    return assemble(work)
