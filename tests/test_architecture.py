"""The layout holds: imports go one way, and the tables, the modules and the manual agree."""

import ast
import graphlib
import pkgutil
import re

import pytest

from build import hook_reference
from tenterhook.cli import manual
from tenterhook.hooks.table import REGISTRY
from tenterhook.hosts.claude_code.setup import registration
from tenterhook.hosts.table import HOSTS
from tenterhook.system.request import PROCESS
from tests.support.program import ROOT

PACKAGE = ROOT / "src/tenterhook"
# Each may import those after it. Every other package is a library.
LAYERS = ["__main__", "entry", "cli", "hosts", "hooks", "session", "core", "system", "base", ""]
RELEASED_ALIAS = ("base.deadline", "system.deadline")
FOR_LIBRARIES = ("core.events", "core.fields", "system", "base")
SOURCES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts)
    .removesuffix("__init__")
    .rstrip("."): path.read_text()
    for path in PACKAGE.rglob("*.py")
}
HOOK_MODULES = {name.replace("-", "_") for name in REGISTRY.names()}
HOST_FOLDERS = {host.folder for host in HOSTS.values()}


def is_in(module, *packages):
    return f"{module}.".startswith(tuple(f"{package}." for package in packages))


def imported_names(module):
    """Every dotted name that a module imports: in functions and for types too."""
    for node in ast.walk(ast.parse(SOURCES[module])):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


NAMES = {module: set(imported_names(module)) for module in SOURCES}
IMPORTS = {
    module: {
        own if (own := name.removeprefix("tenterhook.")) in SOURCES else own.rpartition(".")[0]
        for name in names
        if is_in(name, "tenterhook")
    }
    for module, names in NAMES.items()
}


def may_import(module, imported):
    (part, unit, *_), (other, other_unit, *_) = (f"{it}.".split(".") for it in (module, imported))
    if part not in LAYERS:
        return is_in(imported, part, *FOR_LIBRARIES)
    if other not in LAYERS:
        return LAYERS.index(part) < LAYERS.index("core")
    if part == other == "hooks" and other_unit in HOOK_MODULES:
        return unit == other_unit
    if other == "hosts" and other_unit in HOST_FOLDERS:
        return part == "hosts" and unit in HOST_FOLDERS
    return LAYERS.index(part) <= LAYERS.index(other)


def test_imports_go_one_way():
    pairs = [(module, imported) for module in IMPORTS for imported in IMPORTS[module]]
    assert [pair for pair in pairs if not may_import(*pair)] == [RELEASED_ALIAS]


def test_no_module_is_in_a_circle_of_imports():
    assert set(graphlib.TopologicalSorter(IMPORTS).static_order()) == set(SOURCES)


def test_one_layer_calls_the_operating_system():
    calling = "os posix subprocess signal _signal select fcntl shutil tempfile socket sqlite3"
    calling = [*calling.split(), "_sqlite3", "pathlib.Path"]
    outside = [module for module in SOURCES if not is_in(module, "system")]
    assert [(it, name) for it in outside for name in NAMES[it] if is_in(name, *calling)] == []
    assert [it for it in outside if re.search(r"(?<![\w.])open\(", SOURCES[it])] == []


def test_only_the_start_of_a_call_reads_the_process_itself():
    users = {module for module in NAMES if "tenterhook.system.request.PROCESS" in NAMES[module]}
    as_a_default = ("core.host", *(f"hosts.{folder}.host" for folder in HOST_FOLDERS))
    assert {it for it in users if not is_in(it, "entry", "cli", "system", *as_a_default)} == set()


def test_only_its_own_folder_and_the_table_name_a_host():
    names = re.compile("|".join(re.sub(r"\W", ".?", host.name) for host in HOSTS.values()), re.I)
    # These two hooks have a host's file format as their subject.
    own = ("hosts.table", "hooks.claude_code_hooks", "hooks.rules_injector")
    own += tuple(f"hosts.{folder}" for folder in HOST_FOLDERS)
    naming = [
        module
        for module, source in SOURCES.items()
        if is_in(module, *LAYERS) and not is_in(module, *own)
        if names.search(source.replace("claude-code-hooks", ""))
    ]
    assert naming == []


def test_hooks_ask_for_no_hosts_name_argument_or_other_hooks_options():
    asking = re.compile(r"host\.name|(event|call)\.arguments(\.get|\[)|options_of\(|\.typed\(")
    modules = [module for module in SOURCES if is_in(module, "hooks", "session")]
    assert [module for module in modules if asking.search(SOURCES[module])] == []


def test_no_module_keeps_anything_between_events():
    """A module's list or table that starts empty is there to be filled."""
    empty = re.compile(r"^global |^\s+global |^\w+(: .*)? = (\[\]|\{\}|set\(\))$", re.M)
    filled_by_the_build = ("base.embedded", "base.patterns")
    assert [
        it for it in SOURCES if empty.search(SOURCES[it]) and it not in filled_by_the_build
    ] == []


def test_every_hook_module_is_in_the_table():
    modules = {module.name for module in pkgutil.iter_modules([PACKAGE / "hooks"])}
    assert modules - {"table", "commands"} == HOOK_MODULES


@pytest.mark.parametrize("hook", list(REGISTRY), ids=REGISTRY.names())
def test_a_hook_answers_what_it_asks_for(hook):
    for part in (hook, *hook.facts):
        handlers = {name for name in vars(part.load()) if name.startswith("on_")}
        assert handlers == {f"on_{on.kind}" for on in part.on}
    assert "\nWhen: " in hook.load().__doc__
    assert getattr(getattr(hook.load(), "Options", None), "section", hook.name) == hook.name


@pytest.mark.parametrize("entry", HOSTS.values(), ids=HOSTS)
def test_a_hosts_declarations_agree(entry):
    host = entry.adapter().host(PROCESS)
    assert (host.name, entry.installer().program.title) == (entry.name, entry.title)
    assert {*host.model_kinds, *host.user_kinds} <= set(host.event_kinds)
    assert set(manual.notes(entry)) <= set(REGISTRY.names())
    assert bool(entry.crash_answer) != entry.resident


def test_the_hook_reference_is_current():
    assert hook_reference.PAGE.read_text() == hook_reference.render(), "run `make docs`"


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+)[^)]*\)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


ENTRIES = registration.hook_entries(REGISTRY, "tenterhook")


@pytest.mark.parametrize(
    ("event", "matcher", "seconds"),
    # The user's own `start` commands get 900 s on top.
    [("SessionStart", "startup|resume", 5 + 900), ("PostToolUse", "Write|Edit", 3)],
)
def test_the_entries_of_the_scripts_that_we_replace(event, matcher, seconds):
    handler = {"type": "command", "command": "tenterhook", "timeout": seconds}
    assert {"matcher": matcher, "hooks": [handler]} in ENTRIES[event]


def test_no_two_matchers_overlap():
    names = [
        "startup",
        "resume",
        "compact",
        "clear",
        "Read",
        "Write",
        "Edit",
        "Bash",
        "Agent",
        "mcp__a__Read",
    ]
    for event, groups in ENTRIES.items():
        for name in names:
            matchers = [group.get("matcher", ".*") for group in groups]
            assert sum(bool(re.match(matcher, name)) for matcher in matchers) <= 1, (event, name)
