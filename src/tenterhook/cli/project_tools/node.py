"""The tools of a Node project."""

import re

from tenterhook.base import jsonio
from tenterhook.base.hints import Iterator
from tenterhook.base.jsonio import JsonObject
from tenterhook.cli.project_tools.folder import FORMAT, LINT, TEST, Folder, Tool

_PACKAGE = "package.json"
_SOURCES = ["**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte}"]
_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
# A project that has two of these often keeps the later one for other kinds of file.
_FORMATTERS = {
    "@biomejs/biome": "biome format --write --no-errors-on-unmatched",
    "oxfmt": "oxfmt --no-error-on-unmatched-pattern",
    "prettier": "prettier --write --ignore-unknown",
}
# What `npm init` writes, a script that never ends, and one that rewrites the project.
_UNFIT = re.compile(r"no test specified|(?:--watch(?:All)?|\bwatch|--fix|--write)(?![\w=:-])")


def tools(folder: Folder) -> Iterator[Tool]:
    """Yield the formatter among the dependencies, and the scripts that lint and test."""
    package = folder.json(_PACKAGE)
    manager = jsonio.get_text(package, "packageManager").partition("@")[0]
    if manager not in _LOCKS.values():
        manager = _LOCKS.get(folder.first(*_LOCKS), "npm")
    needed = jsonio.get_object(package, "dependencies")
    needed = needed | jsonio.get_object(package, "devDependencies")
    # Unlike `npx`, a path never downloads a program. Yarn's Plug'n'Play has no such folder.
    start = "yarn " if folder.first(".pnp.cjs") else "node_modules/.bin/"
    if run := _formatter(needed, folder):
        yield Tool(FORMAT, run.split()[0], f"{start}{run} {{files}}", _SOURCES, _PACKAGE)
    if name := _script(package, "lint:check", "lint"):
        yield Tool(LINT, f"{manager}-lint", f"{manager} run {name}", _SOURCES, f"the script {name}")
    elif "eslint" in needed and (settings := folder.starting_with("eslint.config.", ".eslintrc")):
        yield Tool(LINT, "eslint", f"{start}eslint --quiet {{files}}", _SOURCES, settings[0])
    if name := _script(package, "test", "test:run", "test:unit", "test:ci"):
        # With CI set, test runners run once and do not watch.
        run = f"CI=true {manager} run {name}"
        yield Tool(TEST, f"{manager}-test", run, _SOURCES, f"the script {name}")


def _script(package: JsonObject, *names: str) -> str:
    """Return the first of these scripts that can serve as a check."""
    scripts = jsonio.get_object(package, "scripts")
    bodies = {name: jsonio.get_text(scripts, name) for name in names}
    return next((name for name, body in bodies.items() if body and not _UNFIT.search(body)), "")


def _formatter(needed: JsonObject, folder: Folder) -> str:
    biome = folder.json(folder.first("biome.json", "biome.jsonc"))
    only_lints = jsonio.get_object(biome, "formatter").get("enabled") is False
    usable = (name for name in _FORMATTERS if not (only_lints and "biome" in name))
    return next((_FORMATTERS[name] for name in usable if name in needed), "")
