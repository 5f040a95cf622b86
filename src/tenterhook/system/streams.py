"""Reading and writing descriptors that may be pipes, sockets or terminals, and may not block."""

import os

_CHUNK = 64 << 10


def is_terminal(descriptor: int) -> bool:
    """Tell whether a descriptor is open and leads to a terminal."""
    return os.isatty(descriptor)


def with_input(descriptors: list[int], seconds: float | None = None) -> list[int]:
    """Wait until some descriptors can be read, and return those."""
    import select

    return select.select(descriptors, [], [], seconds)[0]


def read_chunk(descriptor: int) -> bytes:
    """Wait for input and return what has come. At the end, or after an error, it is empty."""
    while True:
        try:
            return os.read(descriptor, _CHUNK)
        except BlockingIOError:
            with_input([descriptor], 1)
        except OSError:
            return b""


def write_all(descriptor: int, data: bytes) -> None:
    """Write every byte, however the descriptor splits them."""
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:
            import select

            select.select([], [descriptor], [])


def has_terminal() -> bool:
    """Tell whether the process has a controlling terminal."""
    return write_to_terminal("")


def write_to_terminal(sequence: str) -> bool:
    """Write to the controlling terminal without waiting, and tell whether that worked."""
    try:
        descriptor = os.open("/dev/tty", os.O_WRONLY | os.O_NOCTTY | os.O_NONBLOCK)
        try:
            if sequence:
                os.write(descriptor, sequence.encode("utf-8", "replace"))
        finally:
            os.close(descriptor)
    except OSError:
        return False
    return True


def disconnect(*descriptors: int) -> None:
    """Make descriptors lead to the null device."""
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(nothing, descriptor)
    os.close(nothing)
