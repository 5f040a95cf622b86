import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import forge, git
from tests.support.forge import KNOWLEDGE, TRACKING, done
from tests.support.program import DATA

JOBS = [
    done(
        "a/slot7_ft.lean",
        uuid="u1",
        problem_id="feit",
        verified=1,
        sorry_count=0,
        pattern="descent",
    ),
    done(
        "a/slot7_ft.lean",
        uuid="u2",
        problem_id="feit",
        verified=1,
        sorry_count=0,
        pattern="descent",
    ),
    done("sieve.lean", verified=1, sorry_count=0, proven_count=2, pattern="sieve"),
    done("wrong.lean", "disproven", problem_id="feit", sorry_count=1),
    done("close.lean", "near_miss", sorry_count=1, proven_count=4),
    done("closer.lean", sorry_count=1, proven_count=9, output_file="out/closer.lean"),
    done("three.lean", sorry_count=3, output_file="out/three.lean"),
    done("four.lean", sorry_count=4, output_file="out/four.lean"),
]
LEMMAS = [
    {"lemma_name": "a_feit_bound", "why_false": "Too strong."},
    {"lemma_name": "feit_bound", "why_false": "Fails at 2.", "correct_approach": "Assume odd."},
]


@pytest.fixture
def mk(program):
    def run(*arguments, **options):
        answer = program.run("mk", *arguments, **options)
        assert (answer.code, answer.stderr) == (0, "")
        return answer

    return run


@pytest.fixture
def tracking(program):
    return forge.tracking(program.project, JOBS, LEMMAS)


def column(rows, name):
    return [row[name] for row in rows]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("search x", "`mk note` adds one"),
        ("find x", "Nothing is known"),
        ("failed", "No false lemma"),
        ("strategies", "No verified technique"),
        ("stats", "(missing)"),
        ("partials", "No jobs are tracked"),
        ("resubmittable", "No jobs are tracked"),
        ("help", "out of scope"),
    ],
)
def test_reading_answers_and_creates_nothing(program, mk, command, expected):
    assert expected in mk(*command.split()).stdout
    assert not os.listdir(program.project)


def test_init_imports_once_and_leaves_tracking_alone(mk, tracking):
    before = tracking.read_bytes()
    assert mk("init", "--json").json["added"] == {"theorem": 3, "failure": 1, "false_lemma": 2}
    assert "Imported 0 new" in mk("init").stdout
    assert tracking.read_bytes() == before
    forge.script(tracking, "INSERT INTO false_lemmas (lemma_name) VALUES ('later')")
    assert "Imported 1 new" in mk("init").stdout
    figures = mk("stats", "--json").json
    assert figures["knowledge"]["by_type"] == {"theorem": 3, "failure": 1, "false_lemma": 3}
    assert (figures["tracking"]["jobs"], figures["tracking"]["false_lemmas"]) == (8, 3)
    assert "by status: 6 completed, 1 disproven, 1 near_miss" in mk("stats").stdout


def test_init_without_tracking(program, mk):
    assert "is ready" in mk("init").stdout
    assert list(program.project.rglob("*.db")) == [program.project / KNOWLEDGE]


def test_failed_answers_before_init_and_does_not_repeat_after(mk, tracking):
    before = mk("failed", "feit_bound").stdout
    assert before.startswith("[FALSE] feit_bound\n    why: Fails at 2.\n    instead: Assume odd.\n")
    mk("init")
    assert mk("failed", "feit_bound").stdout == before
    assert "[FAILED] feit: wrong.lean" in mk("failed").stdout


def test_failed_answers_despite_a_corrupt_knowledge_base(program, tracking):
    program.write(KNOWLEDGE, "rubbish" * 99)
    answer = program.run("mk", "failed", "feit_bound")
    assert "Fails at 2." in answer.stdout
    assert answer.code == 1 and "knowledge.db is corrupt" in answer.stderr


def test_find_and_strategies(program, mk, tracking):
    mk("init")
    forge.script(
        program.project / KNOWLEDGE,
        "INSERT INTO problems (id, name, status) VALUES ('feit', 'Feit-Thompson', 'partial');"
        "INSERT INTO strategies (problem_id, domain_id, approach_name, outcome)"
        " VALUES ('feit', 'nt', 'reciprocity', 'proven'), ('feit', 'nt', 'brute force', 'failed')",
    )
    text = mk("find", "FEIT").stdout
    for part in (
        "[PARTIAL] feit",
        "[PROVEN] feit: slot7",
        "[FAILED] brute",
        "[FALSE] feit_",
        "Jobs (3)",
    ):
        assert part in text
    for technique in ("sieve", "descent", "descent"):
        mk("note", "It worked", "--technique", technique, "--confidence", "verified")
    rows = mk("strategies", "--json").json["techniques"]
    assert [(it["technique"], it["uses"]) for it in rows] == [
        ("descent", 2),
        ("reciprocity", 1),
        ("sieve", 1),
    ]
    assert mk("strategies", "NT").stdout.split()[3:] == ["1", "reciprocity", "feit"]


def test_partials_and_resubmittable(mk, tracking):
    assert column(mk("partials", "--json").json["jobs"], "filename") == [
        "closer.lean",
        "close.lean",
    ]
    lines = mk("resubmittable").stdout.splitlines()
    assert [line.split()[-1] for line in lines] == ["output", "out/closer.lean", "out/three.lean"]


def test_notes_are_found_with_limit_and_domain(program, mk):
    mk("note", "Holds", "for", "p=3", "and", "-x", "--domain", "topology", "--type", "technique")
    mk(
        "note",
        "p = 3 fails\n\x1b[2Jbadly",
        "--title",
        "Second",
        "--domain",
        "nt",
        "--problem",
        "ft",
    )
    assert mk("search", "-x", "p=3", "--domain", "topology").stdout.startswith(
        "[TECHNIQUE] Holds for p=3 and -x\n"
    )
    limited = mk("search", "p=3", "--limit", "1", "--json").json
    assert (len(limited["findings"]), limited["totals"]) == (1, {"findings": 2})
    assert "1 more; add --limit 2" in mk("search", "p=3", "--limit=1").stdout
    assert "[INSIGHT] Second\n    p = 3 fails [2Jbadly\n" in mk("find", "ft").stdout
    assert (
        'Did you mean "algebra"?' in program.run("mk", "search", "x", "--domain", "algebr").stderr
    )
    assert "No finding matches" in mk("search", os.fsdecode(b"\xff\xfe")).stdout


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["note", " "], 1, "the note is empty"),
        (["refute", "a b", "--why", "c"], 1, "no Lean name"),
        (["refute", "a", "--why", ""], 1, "--why is empty"),
        (["refute", "a"], 2, "--why"),
        (["search", "a", "--limit", "0"], 2, "1 or more"),
        (["serch", "a"], 2, 'Did you mean "search"?'),
        (["submit", "--force", "a.lean"], 1, "out of scope"),
    ],
)
def test_mistakes(program, arguments, code, message):
    answer = program.run("mk", *arguments)
    assert answer.code == code and message in answer.stderr
    assert not os.listdir(program.project)


@pytest.mark.parametrize("mode", ["delete", "wal"])
def test_recording_harms_no_row(program, mk, tracking, mode):
    forge.script(tracking, f"PRAGMA journal_mode = {mode}")
    mk("init")
    tables = [
        (tracking, "submissions"),
        (tracking, "false_lemmas"),
        (program.project / KNOWLEDGE, "findings"),
    ]
    before = [forge.query(path, f"SELECT * FROM {name}") for path, name in tables]
    assert "already recorded" in mk("refute", "feit_bound", "--why", "Also at 4.").stdout
    assert not mk("refute", "feit_bound", "--why", "Also at 4.", "--json").json["new"]
    mk("refute", "Nat.új'", "--why", "It's so; --")
    after = [forge.query(path, f"SELECT * FROM {name}") for path, name in tables]
    assert [new[: len(old)] for old, new in zip(before, after, strict=True)] == before
    assert [len(new) - len(old) for old, new in zip(before, after, strict=True)] == [0, 1, 2]
    reasons = mk("failed", "feit_bound").stdout
    assert "Fails at 2." in reasons and "Also at 4." in reasons
    assert forge.query(tracking, "PRAGMA journal_mode") == [(mode,)]


def test_missing_tables_and_columns_are_added(program, mk):
    path = forge.table(
        program.project / TRACKING, "false_lemmas", "lemma_name", [{"lemma_name": "old"}]
    )
    program.write(KNOWLEDGE)
    mk("refute", "new", "--why", "odd", "--instead", "even")
    assert forge.query(path, "SELECT * FROM false_lemmas") == [
        ("old", None, None),
        ("new", "odd", "even"),
    ]
    assert "[FALSE] new" in mk("search", "odd").stdout
    assert mk("failed", "old").stdout == "[FALSE] old\n"


def test_a_refutation_outlives_a_corrupt_knowledge_base(program):
    program.write(KNOWLEDGE, "rubbish" * 99)
    answer = program.run("mk", "refute", "bad", "--why", "odd")
    assert answer.code == 1 and "but no finding was added" in answer.stderr
    assert forge.query(program.project / TRACKING, "SELECT lemma_name FROM false_lemmas") == [
        ("bad",)
    ]


def test_concurrent_writers_lose_nothing(program, mk):
    commands = [it for n in range(5) for it in (["note", n], ["refute", f"l{n}", "--why", "no"])]
    with ThreadPoolExecutor(len(commands)) as pool:
        list(pool.map(lambda command: mk(*command), commands))
    assert forge.query(program.project / TRACKING, "SELECT count(*) FROM false_lemmas") == [(5,)]
    assert forge.query(program.project / KNOWLEDGE, "SELECT count(*) FROM findings") == [(10,)]


@pytest.mark.not_portable
def test_a_kill_in_mid_write_loses_nothing(program, mk):
    mk("note", "earlier")
    path = program.project / KNOWLEDGE
    forge.tracking(program.project, lemmas=[{"lemma_name": "bad"}])
    # The trigger fills the file and then holds the transaction open until the kill.
    forge.script(
        path,
        "CREATE TABLE ballast (a); CREATE TRIGGER stall AFTER INSERT ON findings"
        " WHEN new.title = 'FALSE: bad' BEGIN INSERT INTO ballast VALUES (zeroblob(6000000));"
        f" SELECT count(*) FROM ({forge.ENDLESS}); END",
    )
    with subprocess.Popen([program.executable, "mk", "init"], env=program.environment()) as child:
        while path.stat().st_size < 1 << 20 and child.poll() is None:
            time.sleep(0.01)
        child.kill()
    assert child.returncode == -9 and path.with_name("knowledge.db-journal").exists()
    assert 'KB: 1 findings; newest: "earlier"' in program.send("SessionStart").model
    mk("note", "later")
    assert forge.query(path, "SELECT title FROM findings") == [("earlier",), ("later",)]
    assert forge.query(path, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("mark", [TRACKING, ".git/HEAD", "lakefile.toml"])
def test_any_subfolder_of_a_project_uses_its_databases(program, mk, mark):
    program.write(mark)
    program.write(".lake/packages/mathlib/.git/HEAD")
    program.write("vendor/lib/.git", "gitdir: ../../.git/modules/lib")
    for folder in (".lake/packages/mathlib", "vendor/lib"):
        options = {"cwd": program.project / folder, "env": {"CLAUDE_PROJECT_DIR": None}}
        figures = mk("stats", "--json", **options).json
        assert figures["tracking"]["path"] == str(program.project / TRACKING)
        assert figures["knowledge"]["path"] == str(program.project / KNOWLEDGE)


def test_a_link_named_mk_is_the_command(program):
    link = program.home / "mk"
    link.symlink_to(program.executable)
    program.executable = link
    assert "Recorded finding 1" in program.run("note", "x").stdout


def test_the_first_format_still_opens(program, mk):
    for name, sample in ((TRACKING, "tracking-1.db"), (KNOWLEDGE, "knowledge-1.db")):
        shutil.copyfile(DATA / "formats" / sample, program.write(name))
    assert "why: Fails at n = 0." in mk("failed", "two_pow_gt_one").stdout
    mk("note", "More on parity")
    mk("refute", "other", "--why", "no")
    assert mk("search", "parity", "--json").json["totals"] == {"findings": 2}
    assert "KB: 4 findings" in program.send("SessionStart").model


@pytest.mark.parametrize("folder", ["lean", ".claude/worktrees/x", "../beside"])
def test_a_subfolder_and_a_worktree_share_the_repositorys_databases(program, folder):
    git.run(program, "init", "-q")
    git.run(program, "commit", "-q", "--allow-empty", "-m", "Start")
    place = program.write(f"{folder}/lean-toolchain").parent.resolve()
    if folder != "lean":
        shutil.rmtree(place)
        git.run(program, "worktree", "add", "-q", "--detach", place)
    shell = {"env": {"CLAUDE_PROJECT_DIR": None}, "cwd": place}
    assert program.run("mk", "refute", "bad", "--why", "No.", **shell).code == 0
    program.env["CLAUDE_PROJECT_DIR"] = place
    assert program.run("mk", "note", "Kept", cwd=place).code == 0
    assert 'KB: 2 findings; newest: "Kept"' in program.send("SessionStart", cwd=place).model
    path = program.write(place / "A.lean", "theorem t : p := bad")
    written = {"file_path": path, "content": path.read_text()}
    assert "false lemma `bad`" in program.after("Write", written, cwd=place).model
    assert not list(place.rglob("*.db"))


def test_a_repository_of_dotfiles_lends_no_database(program):
    (program.home / ".git").mkdir()
    forge.tracking(program.home, JOBS)
    program.env["CLAUDE_PROJECT_DIR"] = place = program.write(program.home / "work/a.txt").parent
    assert program.send("SessionStart", cwd=place).silent


@pytest.mark.parametrize("spelling", ["erdos364", "erdos_364", "Erdos 364", "erdos-364"])
@pytest.mark.parametrize("command", ["find", "search"])
def test_a_problem_is_found_however_it_is_spelt(program, command, spelling):
    program.run("mk", "note", "No triple", "--problem", "erdos364")
    printed = program.run("mk", command, spelling).stdout
    assert "No triple" in printed
    assert "every word" not in printed


def test_a_search_says_when_it_settles_for_some_of_the_words(program):
    program.run("mk", "note", "No triple")
    assert "These have some" in program.run("mk", "search", "triple", "quad").stdout
    assert "No finding matches" in program.run("mk", "search", "_").stdout
