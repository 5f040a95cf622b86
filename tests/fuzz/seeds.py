"""First inputs for a target, from the samples of the ordinary tests, and words to insert."""

import ast
import json
import random
from pathlib import Path

from tests.fuzz import pumps
from tests.fuzz.catalogue import ROOT, SEPARATOR

LONGEST = 4096


def literals(path):
    nodes = ast.walk(ast.parse(Path(path).read_text()))
    return [it.value for it in nodes if isinstance(it, ast.Constant) and isinstance(it.value, str)]


def _samples(path):
    if path.suffix == ".py":
        return literals(path)
    if path.match("lean-*cases.jsonl"):
        cases = map(json.loads, path.read_text().splitlines())
        return [f"{it['before'] or ''}{SEPARATOR}{it['after']}" for it in cases]
    return path.read_text().splitlines() if path.suffix == ".jsonl" else [path.read_text()]


def seeds(target):
    paths = sorted(path for glob in target.samples for path in (ROOT / "tests").glob(glob))
    texts = list(dict.fromkeys(it for path in paths for it in _samples(path) if it))
    choose = random.Random(0).choice
    rows = [*target.examples, *([pumps.expand(it, 20) for it in row] for row in target.pumps)]
    for text in texts:
        missing = target.arity - 1 - text.count(SEPARATOR)
        rows.append([text, *(choose((text, choose(texts))) for _ in range(missing))])
    return [SEPARATOR.join(row).encode("utf-8", "replace")[:LONGEST] for row in rows]


def words(target):
    """The short strings in a parser's source, and pieces of what its patterns match."""
    modules = target.own_modules()
    found = [it for module in modules for it in literals(module.__file__)]
    for source in pumps.sources_in(modules):
        found += [piece for walk in pumps.walks(source, 30) for piece in (*walk, "".join(walk))]
    return sorted({it for it in [*found, SEPARATOR] if 0 < len(it.encode()) <= 40})
