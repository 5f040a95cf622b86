"""Reading Lean 4 source as text: its declarations, their holes, and what a change loses."""


def is_source(name: str) -> bool:
    """Tell whether a file or folder may hold a project's own Lean files, and not a package's."""
    return not name.startswith(".") and name not in ("lake-packages", "node_modules")
