"""The prose of Verso documents, which stands in Lean files but is no Lean."""

from tenterhook.base.patterns import Pattern

# `#doc` takes the rest of the file, and `#docs` what stands between two rows of colons.
_OPENER = Pattern(r'(?m)^#docs?\s*+\([^"]{1,200}+"++\s*+(?:=>|:=\s*+(:{3,}+))')
_LEAN_BLOCK = Pattern(r"(?ms)^[ \t]*+(`{3,}+)lean(?![\w-])[^\n]*+(.*?)(?:^[ \t]*+\1|\Z)")


def code_ranges(text: str, code: str, start: int) -> list[tuple[int, int]]:
    """Return the ranges of Lean up to the end of the first document, then where Lean goes on.

    `code` is the text from `start` on, lexed as if it were all Lean. With no document there are
    no ranges.
    """
    if not (opener := _OPENER.search(code)):
        return []
    first = start + opener.end()
    last = text.find(f"\n{opener[1]}", first) % (len(text) + 1) if opener[1] else len(text)
    blocks = [block.span(2) for block in _LEAN_BLOCK.finditer(text, first, last)]
    return [(start, first), *blocks, (last, len(text))]
