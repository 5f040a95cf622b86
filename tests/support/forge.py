"""Sample math-forge databases."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

TRACKING = "submissions/tracking.db"
KNOWLEDGE = "math-forge/data/knowledge.db"
JOB_COLUMNS = (
    "id INTEGER PRIMARY KEY, uuid TEXT UNIQUE, filename TEXT, problem_id TEXT, pattern TEXT,"
    " status TEXT, created_at TEXT, submitted_at TEXT, completed_at TEXT, sorry_count INTEGER,"
    " proven_count INTEGER, verified INTEGER, output_file TEXT, notes TEXT, frontier_id TEXT"
)
LEMMA_COLUMNS = "lemma_name TEXT NOT NULL UNIQUE, why_false TEXT, correct_approach TEXT"
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"


def ago(hours, form="%Y-%m-%d %H:%M:%S"):
    return (datetime.now(UTC) - timedelta(hours=hours)).strftime(form)


def script(path, statements):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(f"PRAGMA synchronous = OFF; {statements}")
    return path


def query(path, statement):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(statement).fetchall()


def table(path, name, columns, rows=()):
    """Make a table, and fill it from dicts."""
    script(path, f"CREATE TABLE {name} ({columns})")
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("PRAGMA synchronous = OFF")
        for row in rows:
            marks = ", ".join("?" * len(row))
            database.execute(
                f"INSERT INTO {name} ({', '.join(row)}) VALUES ({marks})", [*row.values()]
            )
    return path


def tracking(project, jobs=(), lemmas=()):
    table(project / TRACKING, "submissions", JOB_COLUMNS, jobs)
    return table(project / TRACKING, "false_lemmas", LEMMA_COLUMNS, lemmas)


def job(filename, status, hours=1, **columns):
    return {"filename": filename, "status": status, "submitted_at": ago(hours), **columns}


def done(filename, status="completed", hours=1, **columns):
    return job(filename, status, hours, completed_at=ago(hours), **columns)


def old_plugin(folder, hook=""):
    """A plugin like math-forge, whose `mk` accepts any command and whose start runs `hook`."""
    entry = {"hooks": [{"type": "command", "command": hook}]}
    for name, content in {
        ".claude-plugin/plugin.json": json.dumps({"name": "math-forge"}),
        "hooks/hooks.json": json.dumps({"hooks": {"SessionStart": [entry]}}),
        "scripts/mk": '#!/bin/sh\nprintf "old mk:"; printf " <%s>" "$@"; echo\n',
        "scripts/old-script": "#!/bin/sh\necho 'the old script ran'\n",
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
        (folder / name).chmod(0o755)
    return folder


def locked(path):
    """A context in which the database is locked against readers."""
    database = sqlite3.connect(path, isolation_level=None)
    database.execute("BEGIN EXCLUSIVE")
    return closing(database)


def kill_in_mid_write(path, statements):
    """Run statements in a process that is killed with its transaction partly on the disk."""
    code = (
        "import os, sqlite3, sys; database = sqlite3.connect(sys.argv[1], isolation_level=None);"
        "database.executescript(sys.argv[2]); os.kill(os.getpid(), 9)"
    )
    spill = "CREATE TABLE ballast AS SELECT zeroblob(300000)"
    arguments = [path, f"PRAGMA cache_size = 1; {statements}; {spill}"]
    assert subprocess.run([sys.executable, "-S", "-c", code, *arguments]).returncode == -9


def snapshot(folder):
    """Every file under a folder, with its content."""
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
