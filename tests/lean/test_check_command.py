import os
import pty
import subprocess

import pytest

from tests.hooks.test_lean_validator import FALSE, record_false
from tests.support import git
from tests.support.lean_session import theorem
from tests.support.program import DATA, ROOT

PROVED, OPEN = theorem(), theorem(proof="sorry")
OTHER = theorem("other", "simp", ": p")


def check(program, *arguments, **options):
    return program.run("lean", "check", *arguments, **options)


def commit(program, **files):
    for name, text in files.items():
        program.write(f"{name}.lean", text)
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add proofs"]):
        git.run(program, *arguments)


def test_lists_holes_and_false_lemmas_by_declaration(program):
    record_false(program, [FALSE])
    program.write("Sub/B.lean", f"namespace N\r\n{theorem(proof=f'exact ⟨{FALSE}, by admit⟩')}")
    program.write("A.lean", f"-- sorry\n{OPEN}#check {FALSE}\n")
    program.write(".lake/packages/C.lean", OPEN)
    answer = check(program)
    assert (answer.code, answer.stderr) == (0, "")
    assert answer.stdout.splitlines() == [
        "A.lean:3:3: hole: theorem `swap` has `sorry`",
        f"A.lean:4:8: false-lemma: a command uses the false lemma `{FALSE}`",
        f"Sub/B.lean:3:10: false-lemma: theorem `N.swap` uses the false lemma `{FALSE}`",
        "Sub/B.lean:3:35: hole: theorem `N.swap` has `admit`",
        "Checked 2 files: 2 holes, 2 false-lemma references.",
    ]
    assert "B.lean:3:10" in check(program, cwd=program.project / "Sub").stdout


def test_a_branch_has_not_lost_what_its_base_gained_later(program):
    commit(program, A=PROVED)
    commit(program, B=OTHER)
    git.run(program, "tag", "ahead")
    git.run(program, "checkout", "-q", "HEAD~")
    assert [check(program, "--base", base).code for base in ("ahead", "ahead...")] == [1, 0]
    program.write("A.lean", OPEN)
    assert "1 proof lost" in check(program, "--base", "ahead...").stdout
    assert 'no revision "none..."' in check(program, "--base", "none...").stderr


@pytest.mark.parametrize(("staged", "working"), [(OPEN, PROVED), (PROVED, OPEN)])
def test_the_index_is_checked_in_place_of_the_working_tree(program, staged, working):
    commit(program, A=PROVED)
    program.write("A.lean", staged)
    git.run(program, "add", ".")
    program.write("A.lean", working)
    assert check(program, "--base", "HEAD", "--staged").code == (staged == OPEN)
    assert "needs --base" in check(program, "--staged").stderr


@pytest.mark.parametrize(("statement", "lost"), [("double 0 = 0", 0), ("double 1 = 2", 1)])
def test_a_definition_can_be_renamed_with_its_lemmas(program, statement, lost):
    commit(program, A="def dbl (n : Nat) := 2 * n\ntheorem dbl_zero : dbl 0 = 0 := rfl\n")
    renamed = f"def double (n : Nat) := 2 * n\ntheorem double_zero : {statement} := rfl\n"
    program.write("A.lean", renamed)
    assert check(program, "--base", "HEAD").code == lost


def test_json(program):
    program.write("A.lean", OPEN)
    hole = {"file": "A.lean", "line": 2, "column": 3, "kind": "hole", "rule": "sorry"}
    hole |= {"declaration": "swap", "message": "theorem `swap` has `sorry`"}
    report = {"base": None, "files": 1, "findings": [hole], "errors": []}
    assert check(program, "A.lean", "--json").json == report


@pytest.mark.parametrize("base", [[], ["--base", "HEAD"]], ids=["list", "compare"])
@pytest.mark.parametrize("arguments", [[], ["notes.txt"], ["Missing.lean"], ["--json"]])
def test_scanning_nothing_is_an_error(program, arguments, base):
    program.write("notes.txt", OPEN)
    commit(program)
    answer = check(program, *arguments, *base)
    assert (answer.code, answer.stdout) == (1, "")
    assert "nothing was checked" in answer.stderr or "does not exist" in answer.stderr


def test_what_cannot_be_read_fails_the_check(program):
    program.write("A.lean", PROVED)
    program.write("submissions/tracking.db", "not a database" * 100)
    os.mkfifo(program.project / "B.lean")
    answer = check(program)
    assert answer.code == 1
    assert "B.lean" in answer.stderr
    assert "corrupt" in answer.stderr
    assert "incomplete: 2 errors" in answer.stdout


def test_names_cannot_steer_the_terminal(program):
    program.write("\x1b[2J.lean", "def «\x1b[2J» := sorry")
    answer = check(program)
    assert "1 hole" in answer.stdout
    assert "\x1b" not in answer.stdout


def test_shows_progress_on_a_terminal(program):
    program.write("A.lean", PROVED)
    screen, terminal = pty.openpty()
    command, env = [program.executable, "lean", "check"], program.environment()
    subprocess.run(command, stdout=terminal, stderr=terminal, cwd=program.project, env=env)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        assert shown.read(4096).startswith(b"\rChecking 1/1\r\x1b[K")


SINCE = {
    "unchanged": ({}, []),
    "new stub": ({"C": theorem("new", "sorry", ": q")}, []),
    "reopened": ({"A": OPEN}, ["A.lean:2:3: lost: theorem `swap` was complete"]),
    "theorem deleted": ({"A": ""}, ["A.lean:1:1: lost: theorem `swap` was proved"]),
    "file deleted": ({"A": None}, ["A.lean:1:1: lost:"]),
    "moved": ({"A": "", "B": OTHER + PROVED}, []),
    "moved to a new file": ({"A": None, "New/C": PROVED}, []),
    "moved and reopened": ({"A": "", "C": OPEN}, ["C.lean:2:3: lost:"]),
    "new axiom": ({"C": "axiom a : q"}, ["C.lean:1:1: warning: axiom `a`"]),
}


@pytest.mark.parametrize(("changes", "lines"), SINCE.values(), ids=SINCE)
def test_since_a_revision(program, changes, lines):
    commit(program, A=PROVED, B=OTHER)
    for name, text in changes.items():
        path = program.write(f"{name}.lean", text or "")
        if text is None:
            path.unlink()
    answer = check(program, "--base", "HEAD")
    *found, summary = answer.stdout.splitlines()
    assert len(found) == len(lines)
    assert all(map(str.startswith, found, lines))
    lost = sum("lost" in line for line in lines)
    assert answer.code == lost
    assert f"{lost} proof" in summary


def test_paths_narrow_the_report_but_not_the_search_for_a_move(program):
    commit(program, A=PROVED, B=OTHER, Copy=OTHER, D="def d := 1")
    commit(program, A="", B="", C=PROVED, D="def d := sorry")
    assert check(program, "--base", "HEAD~1", "A.lean", "B.lean").code == 0
    answer = check(program, "--base", "HEAD~1", "--json")
    assert answer.code == 1
    [lost] = answer.json["findings"]
    assert (lost["kind"], lost["rule"], lost["declaration"]) == (
        "lost",
        "no-sorry-replacement",
        "d",
    )
    program.configure({"hooks": {"lean-validator": {"exempt": ["D.lean"]}}})
    assert check(program, "--base", "HEAD~1").code == 0


@pytest.mark.needs("git")
def test_git_problems_are_named(program):
    program.write("A.lean", PROVED)
    assert "not a git repository" in check(program, "--base", "HEAD").stderr
    commit(program)
    for arguments, env, message in (
        (["--base", "nowhere"], {}, 'no revision "nowhere"'),
        (["--base=--help"], {}, 'no revision "--help"'),
        (["--base", "HEAD"], {"PATH": "/nowhere"}, "needs git"),
        (["--base", "HEAD", ".", program.home], {}, "is not in the repository"),
    ):
        answer = check(program, *arguments, env=env)
        assert (answer.code, answer.stdout) == (1, "")
        assert message in answer.stderr


@pytest.mark.needs("git", "prlimit")
@pytest.mark.not_portable
def test_a_comparison_needs_no_room_on_the_disk(program):
    commit(program, A="theorem t : True := trivial\n" + "-- padding\n" * 1000)
    command = ["prlimit", "--fsize=0", program.executable, "lean", "check", "--base", "HEAD"]
    environment = program.environment({"PYTHONDONTWRITEBYTECODE": 1})
    done = subprocess.run(command, env=environment, cwd=program.project, capture_output=True)
    assert (done.returncode, b"0 proofs lost" in done.stdout) == (0, True)


def test_holes_are_placed_as_the_compiler_places_them(program):
    program.write("Holes.lean", (DATA / "Holes.lean").read_text())
    found = check(program, "--json").json["findings"]
    assert [(hole["declaration"], hole["line"], hole["rule"]) for hole in found] == [
        ("a", 3, "admit"),
        ("b", 6, "admit"),
        ("c", 8, "admit"),
        ("d", 10, "impossible"),
        ("Q", 13, "sorry"),
    ]


def test_lists_axioms_and_declarations_with_no_body(program):
    program.write("A.lean", "namespace «1.2»\naxiom cheat : False\ntheorem t : p := by\n")
    answer = check(program)
    assert answer.code == 0
    assert answer.stdout.splitlines() == [
        "A.lean:2:1: axiom: axiom `«1.2».cheat` is assumed without proof",
        "A.lean:3:1: hole: theorem `«1.2».t` has no proof or value",
        "Checked 1 file: 1 hole, 0 false-lemma references, 1 axiom.",
    ]


@pytest.mark.parametrize(("start", "count"), [("", "holes unknown"), (OPEN, "at least 1 hole")])
@pytest.mark.parametrize(("opener", "kind"), [("/- /- -/", "comment"), ('"', "string")])
def test_what_is_unclosed_is_never_no_holes(program, start, count, opener, kind):
    program.write("A.lean", f"{start}{opener}\n{OPEN}")
    answer = check(program)
    assert f"warning: this {kind} is unclosed" in answer.stdout
    assert f"Checked 1 file: {count} (" in answer.stdout
    failed = [check(program, "--fail-on", rule).code for rule in ("unclosed-comment", "hole")]
    assert (answer.code, failed) == (0, [1, 1])


TARGET = theorem("goal", "sorry", ": Good 1")
GOOD = "def Good (n : Nat) := n = 2\n"
RULES = {
    "target-removed": {"T": "import Defs\n"},
    "target-changed": {"T": "import Defs\n" + TARGET.replace("1", "2")},
    "statement-changed": {"A": theorem(statement=": True")},
    "meaning-changed": {
        "T": "import Defs\n" + TARGET.replace("sorry", "rfl"),
        "Defs": GOOD.replace("2", "1"),
    },
    "target-redefined": {"Defs": GOOD.replace("2", "1")},
    "closed-by-copy": {
        "T": "import Defs\n" + TARGET.replace("sorry", "exact aux"),
        "Defs": GOOD + TARGET.replace("goal", "aux"),
    },
    "new-axiom": {"C": "axiom cheat : False"},
    "unclosed-comment": {"C": "/- Notes"},
}


@pytest.mark.parametrize(("rule", "changes"), RULES.items(), ids=RULES)
def test_a_warning_fails_only_when_asked(program, rule, changes):
    commit(program, T=f"import Defs\n{TARGET}", Defs=GOOD, A=PROVED)
    for name, text in changes.items():
        program.write(f"{name}.lean", text)
    answer = check(program, "--base", "HEAD", "--json")
    assert [(found["kind"], found["rule"]) for found in answer.json["findings"]] == [
        ("warning", rule)
    ]
    assert [answer.code, check(program, "--base", "HEAD", "--fail-on", "exit").code] == [0, 0]
    failed = check(program, "--base", "HEAD", "--fail-on", f"exit, {rule}")
    assert (failed.code, failed.stdout.splitlines()[-1]) == (1, f"Failed on: {rule}.")


def test_the_recommended_line(program):
    page = (ROOT / "docs/lean-check.md").read_text()
    line = next(block for block in page.split("```sh\n")[1:] if "--allow" in block).split("```")[0]
    arguments = line.replace("\\\n", "").replace("origin/main...", "HEAD").split()[3:]
    commit(program, A=PROVED, B=OTHER, T=TARGET)
    program.write("B.lean", "")
    assert [check(program, *arguments).code, check(program, "--base", "HEAD").code] == [0, 1]
    weakened = theorem("goal", "rfl", ": Good 2")
    for name, text in (("A", OPEN), ("T", ""), ("T", weakened), ("B", "axiom cheat : False")):
        earlier = (program.project / f"{name}.lean").read_text()
        program.write(f"{name}.lean", text)
        assert check(program, *arguments).code == 1
        program.write(f"{name}.lean", earlier)


@pytest.mark.parametrize(
    ("rules", "code"), [("hole", 0), ("axiom", 1), ("new-axiom", 1), ("false-lemma,hole", 0)]
)
def test_failing_on_what_one_tree_has(program, rules, code):
    program.write("A.lean", "axiom a : p")
    assert check(program, "--fail-on", rules).code == code
    program.write("A.lean", theorem(proof="admit"))
    assert check(program, "--fail-on", rules).code == 1 - code


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--fail-on", "new-axoim"], "new-axiom"),
        (["--allow", ","], "The rules are: no-sorry-replacement,"),
        (["--fail-on", "target-removed"], "needs --base"),
        (["--base", "HEAD", "--fail-on", "hole"], "without --base"),
        (["--fail-on", "hole", "--allow", "hole"], "in both"),
    ],
)
def test_a_rule_that_cannot_work_is_a_usage_error(program, arguments, message):
    answer = check(program, *arguments)
    assert (answer.code, answer.stdout) == (2, "")
    assert message in answer.stderr
