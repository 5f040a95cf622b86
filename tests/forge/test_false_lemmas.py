import subprocess
import sys

import pytest

from tenterhook.forge import false_lemmas
from tenterhook.forge.false_lemmas import FalseLemma
from tenterhook.forge.locations import Location
from tests.support import forge


def location(project, trusted=False):
    return Location(forge.TRACKING, str(project), trusted)


def test_without_a_database_sqlite_is_not_loaded(tmp_path):
    code = (
        "import sys; from tenterhook.forge import false_lemmas, locations;"
        "print(false_lemmas.names(locations.Location('x.db', sys.argv[1], False)),"
        " '_sqlite3' in sys.modules)"
    )
    # With no environment, because a process that measures coverage loads SQLite for itself.
    printed = subprocess.check_output([sys.executable, "-c", code, tmp_path], env={})
    assert printed == b"set() False\n"


def test_many_names_and_the_details_of_some(tmp_path):
    rows = [{"lemma_name": f"l_{n}", "why_false": f"since\n{n}"} for n in range(10_000)]
    forge.tracking(tmp_path, lemmas=rows)
    assert false_lemmas.names(location(tmp_path)) == {row["lemma_name"] for row in rows}
    found = false_lemmas.details(location(tmp_path), [f"l_{n}" for n in range(1200)])
    assert [it.why_false for it in found.values()] == [f"since {n}" for n in range(1200)]


def test_missing_columns_and_tables(tmp_path):
    path = forge.table(tmp_path / forge.TRACKING, "submissions", "id")
    assert false_lemmas.names(location(tmp_path)) == set()
    forge.table(path, "false_lemmas", "lemma_name", [{"lemma_name": "α.b'"}, {"lemma_name": None}])
    assert false_lemmas.names(location(tmp_path)) == {"α.b'"}
    expected = FalseLemma(name="α.b'", why_false="", correct_approach="")
    assert false_lemmas.details(location(tmp_path), ["α.b'"]) == {"α.b'": expected}


def test_an_unreadable_database_is_an_error(tmp_path):
    path = forge.tracking(tmp_path)
    with forge.locked(path), pytest.raises(OSError, match=r"tracking\.db is locked"):
        false_lemmas.names(location(tmp_path))
    path.write_bytes(b"rubbish" * 100)
    with pytest.raises(OSError, match=r"tracking\.db is corrupt"):
        false_lemmas.names(location(tmp_path))


def test_a_link_out_of_the_project_needs_trust(tmp_path):
    outside = forge.tracking(tmp_path / "other", lemmas=[{"lemma_name": "secret"}])
    (tmp_path / "project").mkdir()
    (tmp_path / "project/submissions").symlink_to(outside.parent)
    with pytest.raises(OSError, match="outside the project"):
        false_lemmas.names(location(tmp_path / "project"))
    assert false_lemmas.names(location(tmp_path / "project", trusted=True)) == {"secret"}
