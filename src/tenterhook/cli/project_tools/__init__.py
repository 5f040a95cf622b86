"""Finding the formatter, linter and tests that a project already uses. Nothing is run."""

from tenterhook.cli.project_tools import compiled, node, python
from tenterhook.cli.project_tools.folder import FORMAT, LINT, TEST, Folder, Tool

_LANGUAGES = (python.tools, node.tools, compiled.go_tools, compiled.rust_tools, compiled.lean_tools)
_TARGETS = {FORMAT: ("format", "fmt"), LINT: ("lint",), TEST: ("test", "tests", "check")}


def find(folder: Folder) -> list[Tool]:
    """Return the tools in the order of running: formatters, linters, tests."""
    found = [tool for language in _LANGUAGES for tool in language(folder)]
    sources = list(dict.fromkeys(glob for tool in found for glob in tool.files))
    chosen = []
    for job, names in _TARGETS.items():
        own = [tool for tool in found if tool.job == job]
        target = next((name for name in names if name in folder.make_targets), "")
        # A target is how the project wants a check run, but it cannot format just one file.
        if target and not (job == FORMAT and own):
            own = [Tool(job, job, f"make {target}", sources, f"the Makefile's target {target}")]
        chosen += own
    return chosen
