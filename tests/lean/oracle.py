"""Holds the Lean guard to the real compiler: `make test-lean`. The default tests leave it out.

    python -m tests.lean.oracle TOOLCHAIN [--per-file N]

The compiler supplies the truth: which samples use `sorry`, and the name and the extent of the
proof of each declaration in the toolchain's own sources.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from tenterhook.lean import findings
from tenterhook.lean.declaration import declarations_in
from tenterhook.lean.revision import Matching, Revision
from tenterhook.lean.source import Source
from tests.lean.samples import WITH_HOLE, WITHOUT_HOLE

TARGET = 0.995
COMMENTS = ('/- sorry /- theorem x : "a := by admit -/ -/ ', '-- "sorry /- axiom y : False\n')
HOLES = (":= sorry", ":= by\n  sorry", ":= by admit")
LIBRARIES = ("Init", "Std", "Lean", "Lake")


def lean(toolchain, *arguments):
    env = {**os.environ, "PATH": f"{toolchain}/bin:{os.environ['PATH']}"}
    command = [toolchain / "bin/lean", *arguments]
    return subprocess.run(command, env=env, capture_output=True, text=True)


def check_samples(toolchain, scratch):
    """Return the samples on which the compiler and the lexer differ."""
    wrong = []
    samples = {name: text for name, (text, _) in WITH_HOLE.items()} | WITHOUT_HOLE
    for name, text in samples.items():
        (scratch / "Sample.lean").write_bytes(text.encode())
        done = lean(toolchain, scratch / "Sample.lean")
        has_hole = any(it.holes for it in declarations_in(Source(text)))
        if done.returncode or ("declaration uses `sorry`" in done.stdout) != has_hole:
            wrong.append(f"{name}: {done.stdout.strip()}")
    print(f"samples: {len(samples) - len(wrong)} of {len(samples)} agree with the compiler")
    return wrong


def compiled_declarations(toolchain, sources, scratch):
    """Return, by file, what the compiler says of its theorems and definitions."""
    root = toolchain / "src/lean"
    modules = {
        ".".join(path.relative_to(root).with_suffix("").parts).removeprefix("lake."): path
        for path in sources
    }
    lines = [f"{name}\t{path}" for name, path in modules.items() if name.split(".")[0] in LIBRARIES]
    (scratch / "modules").write_text("\n".join(lines))
    done = lean(
        toolchain, "--run", Path(__file__).with_name("Declarations.lean"), scratch / "modules"
    )
    if done.returncode:
        sys.exit(f"the compiler failed:\n{done.stdout[:2000]}{done.stderr[:2000]}")
    by_file = defaultdict(list)
    for row in map(json.loads, done.stdout.splitlines()):
        by_file[Path(row["path"])].append(row)
    return by_file


def judge(before, after):
    matching = Matching([Revision("A.lean", before.decode(), after.decode())])
    return findings.find_losses(matching) + list(findings.find_warnings(matching))


def check_file(path, rows, per_file, totals):
    """Return the file's false alarms and its misses."""
    content = path.read_bytes()
    chance = random.Random(path.name)
    rows.sort(key=lambda row: row["value"])
    # Comments go where the compiler saw tokens begin, and a Write puts in all of them at once.
    commented, done = b"", 0
    for offset in sorted({0, *(row["start"] for row in rows), *(row["value"][0] for row in rows)}):
        commented += content[done:offset] + chance.choice(COMMENTS).encode()
        done = offset
    commented += content[done:]
    alarms = [
        f"{path}: {found.rule} for {label}"
        for label, after in (("no change", content), ("added comments", commented))
        for found in judge(content, after)
    ]
    ours = {it.name for it in declarations_in(Source(content.decode()))}
    alarms += [
        f"{path}: a hole in {it.name}, or no body"
        for it in declarations_in(Source(content.decode()))
        if it.is_open
    ]
    totals["declarations"] += len(rows)
    totals["named"] += sum(row["name"] in ours for row in rows)
    misses = [f"{path}: {row['name']} is not found" for row in rows if row["name"] not in ours]
    for kind in ("theorem", "def"):
        of_kind = [row for row in rows if row["kind"] == kind]
        for row in chance.sample(of_kind, min(per_file, len(of_kind))):
            first, last = row["value"]
            found = judge(content, content[:first] + chance.choice(HOLES).encode() + content[last:])
            blocked = [it.new.name for it in found if it.rule == findings.PROOF_REOPENED]
            totals[kind] += 1
            totals[f"{kind} blocked"] += blocked == [row["name"]]
            if blocked != [row["name"]]:
                misses.append(f"{path}: {row['name']} gave {blocked}")
    return alarms, misses


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("toolchain", type=Path, help="the folder that holds bin/lean and src/lean")
    parser.add_argument("--per-file", type=int, default=10, help="proofs to replace in each file")
    arguments = parser.parse_args()
    toolchain = arguments.toolchain.resolve()
    sources = sorted((toolchain / "src/lean").rglob("*.lean"))
    if not sources:
        sys.exit(f"{toolchain}/src/lean holds no Lean files")
    print(lean(toolchain, "--version").stdout.strip())
    with tempfile.TemporaryDirectory() as scratch:
        wrong = check_samples(toolchain, Path(scratch))
        by_file = compiled_declarations(toolchain, sources, Path(scratch))
    totals, alarms, misses = Counter(), [], []
    for path in sources:
        file_alarms, file_misses = check_file(path, by_file[path], arguments.per_file, totals)
        alarms += file_alarms
        misses += file_misses
    print(f"files: {len(sources)}, with {len(alarms)} false alarms")
    print(f"names: {totals['named']} of {totals['declarations']} agree with the compiler")
    for kind in ("theorem", "def"):
        print(f"{kind}: {totals[f'{kind} blocked']} of {totals[kind]} blocked under the right name")
    for line in (*wrong, *alarms[:20], *misses[:20]):
        print(f"  {line}")
    enough = all(0 < TARGET * totals[it] <= totals[f"{it} blocked"] for it in ("theorem", "def"))
    return 0 if enough and not wrong and not alarms else 1


if __name__ == "__main__":
    sys.exit(main())
