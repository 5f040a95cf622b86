"""The files that a patch names, as a unified diff or in the `*** Begin Patch` format."""

_HEADERS = ("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:")


def added_by(patch: str) -> dict[str, str]:
    """Return the lines that a patch adds, by the path of each file that it changes."""
    added: dict[str, list[str]] = {}
    current: list[str] = []
    lines = patch.split("\n")
    indent_counts = True  # It makes a line context, in a diff and in the update of a file.
    for previous, line in zip(["", *lines], lines, strict=False):
        mark = line if indent_counts and added else line.lstrip()
        if mark.startswith(_HEADERS):
            indent_counts = mark.startswith(("*** Update", "*** Move"))
            current = added.setdefault(line.partition(":")[2].strip(), [])
        elif line.startswith("+++ ") and previous.startswith("--- "):
            old, new = (header[4:].partition("\t")[0].strip() for header in (previous, line))
            path = old.removeprefix("a/") if new == "/dev/null" else new.removeprefix("b/")
            current = added.setdefault(path, [])
        elif line.startswith("+"):
            current.append(line[1:])
    return {path: "\n".join(found) for path, found in added.items()}
