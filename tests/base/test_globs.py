import json
import random
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tenterhook.base import globs
from tests.support.program import ROOT

PICOMATCH = """
const picomatch = require("picomatch");
const [globs, paths] = JSON.parse(require("fs").readFileSync(0, "utf8"));
const matchers = globs.map((glob) => picomatch(glob, { dot: true }));
console.log(JSON.stringify(matchers.map((test) => paths.filter((path) => test(path)))));
"""
WRITTEN = r"""
* ** *** */* */** **/* **/** **/**/*.ts *.* **/*.* .* **/.* *.ts **.ts **.d.ts **/*.ts ./*.ts
./src/** src src/ src/* src/** src/**/ src/**/* src/**/*.ts src/**.ts src** **src src/**/a/**
**/a/** **/a/**/b.ts src/*/*.ts ?.ts ??.ts src?a.ts **/*.{ts,tsx} {src,lib}/** {**/*.ts,*.py}
{src/**,lib/*} **/*.{t{s,sx},py} {a}.ts {,src/}a.ts a{1..3}.ts a{3..1}.ts {a..c}.ts {a,b a}.ts
[ab].ts [a-c].ts [^a].ts [!a].ts []a].ts [a-].ts [a\-c].ts [[:alpha:]].ts a[[:digit:]x].ts [a.ts
app/[id]/* app/\[id\]/* app/(auth)/* app/\(auth\)/* (a|b).ts @(a|b).ts ?(a|b).ts +(a|b).ts
*(a|b).ts !(a).ts !(a.ts) **/!(*.d).ts **/!(*.d).{ts,tsx} !(src)/** src/!(a)/** !(src/a.ts)
!*.ts !!*.ts !**/*.ts !src/** \*.ts c++/* @scope/** $a.ts é?.ts A.TS **/.github/** /src/**
"""
NAMES = """
a b a.ts b.ts c.ts ab.ts abab.ts a1.ts a4.ts ax.ts a.tsx a.d.ts a.py A.TS .ts .env !.ts ].ts -.ts
*.ts {a}.ts {a,b a}.ts [a.ts $a.ts éa.ts src src/a.ts src/a.d.ts src/a.tsx src/.env src/a/b.ts
src/b/b.ts src/a/c/b.ts src/.hidden/a.ts srcs/a.ts lib/a.py lib/src/a.ts app/[id]/a.ts app/i/a.ts
app/(auth)/a.ts app/auth/a.ts c++/a.h @scope/a/b.ts .github/a.yml a/.github/b/c.yml a/b a/a/a b/a
"""
PATHS = [*NAMES.split(), "my docs/a.md"]
PIECES = "a b src . .ts * * ? [ab] [^a] [a-c] {a,b} {src,a*} {ts,py} @(a|b) +(a|b) !(a)"


def generated():
    chance = random.Random(1)

    def part():
        pieces = [chance.choice(PIECES.split()) for _ in range(chance.randint(1, 3))]
        return "**" if chance.random() < 0.25 else "".join(pieces)

    found = {"/".join(part() for _ in range(chance.randint(1, 3))) for _ in range(2500)}
    # In picomatch a `?` after a parenthesis leaks through as a quantifier; `.` is no file's name.
    return sorted(it for it in found if ")?" not in it and "." not in it.split("/"))


@pytest.mark.parametrize(
    "patterns", [[*WRITTEN.split(), "my docs/**"], generated()], ids=["written", "generated"]
)
def test_agrees_with_picomatch(patterns):
    given_to_node = json.dumps([patterns, PATHS]).encode()
    output = subprocess.check_output(
        ["node", "-e", PICOMATCH], input=given_to_node, cwd=ROOT / "tests"
    )
    expected = dict(zip(patterns, json.loads(output), strict=True))
    assert sum(map(bool, expected.values())) > len(patterns) // 5
    differences = {
        glob: odd
        for glob in patterns
        if (odd := set(expected[glob]) ^ {path for path in PATHS if globs.matches(glob, path)})
    }
    assert differences == {}


@pytest.mark.parametrize(
    "glob",
    [
        "b" + "*a" * 200 + "*",
        "b" + "{a,a}" * 200 + "*",
        "b/" + "**/a*/" * 100 + "*",
        "b" + "+(" * 30 + "a|aa" + ")" * 30,
        "b" + "*(" * 5000 + "a" + ")" * 5000,
        "b" + "!(*)." + "!(*)" * 100,
        "b" + "{" * 5000,
        "b" + "[\\]" * 5000,
    ],
    ids=range(8),
)
def test_globs_that_would_never_end_in_a_backtracking_matcher(glob):
    assert not globs.matches(glob, "a" * 250)
    assert not globs.matches(glob, "a/" * 250 + "a")


SYMBOLS = st.text('ab./*?[]{}()!+@|,\\^-:"', max_size=14)


@given(SYMBOLS, SYMBOLS)
def test_any_text_is_a_glob_and_a_mark_negates_it(glob, path):
    if glob and path and glob[0] not in "(!" and path not in (glob, f"!{glob}"):
        assert globs.matches(f"!{glob}", path) != globs.matches(glob, path)


@given(SYMBOLS)
def test_escaped_text_matches_itself_alone(text):
    assert globs.matches(globs.escape(f"x{text}"), f"x{text}")
    assert not globs.matches(globs.escape(f"x{text}"), f"xa{text}")
