"""The tools of Go, Rust and Lean projects, which come with the language."""

import re

from tenterhook.base.hints import Iterator
from tenterhook.cli.project_tools.folder import FORMAT, LINT, TEST, Folder, Tool


def go_tools(folder: Folder) -> Iterator[Tool]:
    """Yield gofmt, golangci-lint or `go vet`, and `go test`."""
    if not folder.first("go.mod"):
        return
    sources = ["**/*.go"]
    yield Tool(FORMAT, "gofmt", "gofmt -w {files}", sources, "go.mod")
    if settings := folder.starting_with(".golangci."):
        yield Tool(LINT, "golangci-lint", "golangci-lint run", sources, settings[0])
    else:
        yield Tool(LINT, "go-vet", "go vet ./...", sources, "go.mod")
    yield Tool(TEST, "go-test", "go test ./...", sources, "go.mod")


def rust_tools(folder: Folder) -> Iterator[Tool]:
    """Yield `cargo test`, and rustfmt and Clippy where the project uses them."""
    if not folder.first("Cargo.toml"):
        return
    sources, manifest = ["**/*.rs"], folder.toml("Cargo.toml")
    scope = " --workspace" * ("workspace" in manifest)
    settings = folder.first("rustfmt.toml", ".rustfmt.toml")
    found = settings or folder.recipe_with(r"\bcargo (?:\+\S+ )?fmt\b|\brustfmt\b")
    if found and not folder.toml(settings).get("disable_all_formatting"):
        # Only cargo knows each crate's edition, and it takes no names of files.
        yield Tool(FORMAT, "cargo-fmt", "cargo fmt", sources, found)
    if found := folder.first("clippy.toml", ".clippy.toml") or folder.recipe_with(r"\bclippy\b"):
        is_strict = folder.recipe_with(r"-D ?warnings|--deny[ =]warnings")
        run = f"cargo clippy --quiet{scope}{' -- -D warnings' * bool(is_strict)}"
        yield Tool(LINT, "clippy", run, sources, found)
    yield Tool(TEST, "cargo-test", f"cargo test --quiet{scope}", sources, "Cargo.toml")


def lean_tools(folder: Folder) -> Iterator[Tool]:
    """Yield `lake build`, which checks the proofs, with the lakefile's linter and tests."""
    if not (name := folder.first("lakefile.lean", "lakefile.toml")):
        return
    sources, lakefile = ["**/*.lean"], folder.text(name)
    if re.search(r"lintDriver|lint_driver", lakefile):
        yield Tool(LINT, "lake-lint", "lake build && lake lint", sources, name)
    has_tests = bool(re.search(r"testDriver|test_driver", lakefile))
    yield Tool(TEST, "lake", "lake build" + " && lake test" * has_tests, sources, name)
