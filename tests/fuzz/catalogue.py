"""The list of fuzz targets. A target feeds its arguments to a parser and asserts what must hold."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import tenterhook

ROOT = Path(__file__).parents[2]
OUTPUT = ROOT / "dist/fuzz"
SEPARATOR = "\x1f"  # Between the arguments of a target, in one input.
_TARGETS = {}


@dataclass(frozen=True)
class Target:
    name: str
    check: Callable
    modules: tuple[str, ...]  # Whose coverage guides the fuzzer, and whose words it is given.
    samples: tuple[str, ...]  # Globs under tests/.
    form: str  # "text"; "bytes"; or "json", which is bytes that are also mutated as a tree.
    examples: tuple[tuple[str, ...], ...]
    pumps: tuple[tuple[str, ...], ...]  # Arguments in which each ⟦part⟧ is to be repeated.

    @property
    def arity(self):
        return self.check.__code__.co_argcount

    def __call__(self, data):
        if self.form != "text":
            return self.check(data)
        fields = data.decode("utf-8", "ignore").split(SEPARATOR, self.arity - 1)
        return self.check(*fields, *[""] * (self.arity - len(fields)))

    def own_modules(self):
        prefixes = tuple(f"tenterhook.{name}." for name in self.modules)
        return [it for it in all_modules() if f"{it.__name__}.".startswith(prefixes)]


def target(modules, samples="", *, form="text", examples=(), pumps=()):
    def register(check):
        name = check.__name__.replace("_", "-")
        rows = (
            tuple((row,) if isinstance(row, str) else row for row in table)
            for table in (examples, pumps)
        )
        lists = tuple(modules.split()), tuple(samples.split())
        _TARGETS[name] = Target(name, check, *lists, form, *rows)
        return check

    return register


def targets():
    for module in pkgutil.iter_modules([Path(__file__).with_name("targets")]):
        importlib.import_module(f"tests.fuzz.targets.{module.name}")
    return _TARGETS


def all_modules():
    found = pkgutil.walk_packages(tenterhook.__path__, "tenterhook.")
    return [importlib.import_module(it.name) for it in found if not it.name.endswith("__main__")]


def scratch_environment(home):
    """All the variables that a target may see: no real config, state or host."""
    return {"HOME": str(home), "TMPDIR": str(home), "PYTHONPATH": str(ROOT), "PYTHONHASHSEED": "0"}
