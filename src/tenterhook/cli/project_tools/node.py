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
_SCRIPTS = {LINT: ("lint:check", "lint"), TEST: ("test", "test:run", "test:unit", "test:ci")}
# What `npm init` writes, a script that never ends, and one that rewrites the project.
_UNFIT = re.compile(r"no test specified|(?:--watch(?:All)?|\bwatch|--fix|--write)(?![\w=:-])")


def tools(folder: Folder) -> Iterator[Tool]:
    """Yield the formatter among the dependencies, and the scripts that lint and test."""
    package = folder.json(_PACKAGE)
    manager = jsonio.get_text(package, "packageManager").partition("@")[0]
    if manager not in _LOCKS.values():
        manager = _LOCKS.get(folder.first(*_LOCKS), "npm")
    if formatter := _formatter(package, folder):
        # Unlike `npx`, a path never downloads a program. Yarn's Plug'n'Play has no such folder.
        start = "yarn " if folder.first(".pnp.cjs") else "node_modules/.bin/"
        yield Tool(FORMAT, formatter.split()[0], f"{start}{formatter} {{files}}", _SOURCES, _PACKAGE)
    scripts = jsonio.get_object(package, "scripts")
    for job, names in _SCRIPTS.items():
        for name in names:
            if (script := jsonio.get_text(scripts, name)) and not _UNFIT.search(script):
                # With CI set, test runners run once and do not watch.
                run = f"{'CI=true ' * (job == TEST)}{manager} run {name}"
                yield Tool(job, f"{manager}-{job}", run, _SOURCES, f"the script {name}")
                break


def _formatter(package: JsonObject, folder: Folder) -> str:
    needed = jsonio.get_object(package, "dependencies")
    needed = needed | jsonio.get_object(package, "devDependencies")
    biome = folder.json(folder.first("biome.json", "biome.jsonc"))
    only_lints = jsonio.get_object(biome, "formatter").get("enabled") is False
    usable = (name for name in _FORMATTERS if not (only_lints and "biome" in name))
    return next((_FORMATTERS[name] for name in usable if name in needed), "")
