"""Records the memory of a started interpreter and writes it into the executable."""

from __future__ import annotations

import io
import struct
import subprocess
from collections.abc import Iterator
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.relocation import RelocationSection

from build.common import BuildError

# Bytes by address. The first entry is the heap.
Memory = dict[int, bytes]


def record(recorder: Path) -> Memory:
    """Record twice and insist on one result, which then owes nothing to the process that made it.

    The two runs differ in time, process id, randomness and addresses.
    """
    first, second = _record_once(recorder), _record_once(recorder)
    if first != second:
        places = "\n".join(list(_differences(first, second))[:20])
        raise BuildError(
            "two recordings of the snapshot differ. Does a module read the clock or the process "
            f"id while it is imported?\n{places}"
        )
    return first


def _record_once(recorder: Path) -> Memory:
    # Pipes, so that the recorded streams assume nothing about the real ones.
    result = subprocess.run(
        [recorder], cwd="/", env={}, input=b"", capture_output=True, check=False
    )
    if result.returncode:
        problem = result.stderr.decode(errors="replace")
        raise BuildError(f"recording the snapshot failed ({result.returncode}):\n{problem}")
    stream, memory = io.BytesIO(result.stdout), {}
    while header := stream.read(16):
        address, size = struct.unpack("QQ", header)
        memory[address] = stream.read(size)
    return memory


def _differences(first: Memory, second: Memory) -> Iterator[str]:
    for address, one in first.items():
        other = second.get(address, b"")
        for offset in range(0, len(one), 8):
            here, there = one[offset : offset + 8], other[offset : offset + 8]
            if here != there:
                yield f"  {address + offset:#x}: {here[::-1].hex()} and {there[::-1].hex()}"


def check_same_layout(recorder: Path, final: Path) -> None:
    """Fail unless the addresses in a snapshot mean the same in both executables."""
    if _layout(recorder) != _layout(final):
        raise BuildError("adding the heap moved other parts of the executable")


def _layout(executable: Path) -> list[tuple[str, int]]:
    with executable.open("rb") as file:
        sections = ELFFile(file).iter_sections()
        return [(section.name, section["sh_addr"]) for section in sections if section["sh_addr"]]


def apply(memory: Memory, executable: bytes) -> bytes:
    """Return an executable that starts with the recorded memory."""
    elf, patched = ELFFile(io.BytesIO(executable)), bytearray(executable)
    chosen_at_start = [
        relocation["r_offset"]
        for section in elf.iter_sections()
        if isinstance(section, RelocationSection)
        for relocation in section.iter_relocations()
    ]
    for address, data in memory.items():
        if any(address <= place < address + len(data) for place in chosen_at_start):
            raise BuildError("the snapshot holds an address that depends on the processor")
        offsets = list(elf.address_offsets(address, len(data)))
        if not offsets:
            raise BuildError(f"the executable has no room for the snapshot at {address:#x}")
        patched[offsets[0] : offsets[0] + len(data)] = data
    return bytes(patched)
