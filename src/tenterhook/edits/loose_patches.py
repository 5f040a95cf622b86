"""What a strict patch does in a host that also takes lines which only resemble the file's.

Its rules are not published. So a chunk that does not fit is put where it most likely means, even if
the host may reject it: a guard must see what it would do.
"""

from tenterhook.base import text
from tenterhook.edits import loose, strict_patches
from tenterhook.edits.strict_patches import Chunk, MismatchError, Section

_MOST_SEARCHED = 1 << 20  # Characters, so that the guards keep their time.


def parse(patch: str) -> list[Section]:
    """Return a patch's sections. Spaces round a path are no part of it."""
    sections = strict_patches.parse(patch)
    for section in sections:
        section.path, section.moved_to = section.path.strip(), section.moved_to.strip()
    return sections


def applied(section: Section, original: str) -> str:
    """Return what a section makes of a file's text, with LF line ends. Raises MismatchError."""
    chunks = list(map(_anchored, section.chunks))
    try:
        return strict_patches.applied(Section(verb=section.verb, path="", chunks=chunks), original)
    except MismatchError:
        if len(chunks) * len(original) > _MOST_SEARCHED:
            raise
        result = text.with_line_feeds(original)
    for chunk in chunks:
        result = _with_chunk(chunk, result)
    return result


def _anchored(chunk: Chunk) -> Chunk:
    """Lines that are only added go below their heading, and not to the file's end."""
    if chunk.after and not chunk.side("-"):
        return Chunk(after="", signed=[f" {chunk.after}", *chunk.signed])
    return chunk


def _with_chunk(chunk: Chunk, content: str) -> str:
    if not chunk.side("-"):
        return content + "".join(f"{line}\n" for line in chunk.side("+"))
    heading = next(loose.spans(chunk.after, content), (0, 0))[0] if chunk.after else 0
    changed = [at for at, line in enumerate(chunk.signed) if line[0] != " "] or [0]
    bare = Chunk(after="", signed=chunk.signed[changed[0] : changed[-1] + 1])
    for form in (chunk, bare):
        old, new = ("\n".join(form.side(sign)).strip() for sign in "-+")
        for start, end in loose.spans(old, content[heading:]) if old else ():
            return content[: heading + start] + new + content[heading + end :]
    raise MismatchError(chunk.side("-"), chunk.side("+"))
