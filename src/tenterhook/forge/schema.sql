-- knowledge.db, with the tables and columns that math-forge's own tools expect.
-- A blank line ends each statement.
CREATE TABLE IF NOT EXISTS domains (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    description TEXT
);

INSERT OR IGNORE INTO domains (id, name) VALUES
    ('nt', 'Number theory'),
    ('algebra', 'Algebra'),
    ('combinatorics', 'Combinatorics'),
    ('analysis', 'Analysis');

CREATE TABLE IF NOT EXISTS findings (
    id INTEGER PRIMARY KEY,
    finding_type TEXT NOT NULL CHECK (finding_type IN (
        'theorem', 'technique', 'failure', 'false_lemma', 'computation', 'mathlib_api', 'insight'
    )),
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    domain_id TEXT REFERENCES domains (id),
    problem_id TEXT,
    source_slot INTEGER,
    source_submission_uuid TEXT,
    source_file TEXT,
    theorem_name TEXT,
    theorem_statement TEXT,
    proof_technique TEXT,
    mathlib_imports TEXT,
    proof_lines INTEGER,
    counterexample TEXT,
    why_failed TEXT,
    avoid_pattern TEXT,
    confidence TEXT DEFAULT 'medium'
        CHECK (confidence IN ('verified', 'high', 'medium', 'low', 'disproven')),
    created_at TEXT DEFAULT CURRENT_TIMESTAMP,
    updated_at TEXT DEFAULT CURRENT_TIMESTAMP,
    tags TEXT,
    notes TEXT,
    targets_open_gap INTEGER,
    gap_id TEXT
);

CREATE VIRTUAL TABLE IF NOT EXISTS findings_fts USING fts5 (
    title, description, problem_id UNINDEXED, theorem_name, theorem_statement,
    proof_technique, tags, why_failed,
    content = 'findings', content_rowid = 'id', tokenize = 'porter unicode61'
);

CREATE TRIGGER IF NOT EXISTS findings_added AFTER INSERT ON findings BEGIN
    INSERT INTO findings_fts (
        rowid, title, description, problem_id, theorem_name, theorem_statement,
        proof_technique, tags, why_failed
    ) VALUES (
        new.id, new.title, new.description, new.problem_id, new.theorem_name,
        new.theorem_statement, new.proof_technique, new.tags, new.why_failed
    );
END;

CREATE TRIGGER IF NOT EXISTS findings_removed AFTER DELETE ON findings BEGIN
    INSERT INTO findings_fts (
        findings_fts, rowid, title, description, problem_id, theorem_name, theorem_statement,
        proof_technique, tags, why_failed
    ) VALUES (
        'delete', old.id, old.title, old.description, old.problem_id, old.theorem_name,
        old.theorem_statement, old.proof_technique, old.tags, old.why_failed
    );
END;

CREATE TRIGGER IF NOT EXISTS findings_changed AFTER UPDATE ON findings BEGIN
    INSERT INTO findings_fts (
        findings_fts, rowid, title, description, problem_id, theorem_name, theorem_statement,
        proof_technique, tags, why_failed
    ) VALUES (
        'delete', old.id, old.title, old.description, old.problem_id, old.theorem_name,
        old.theorem_statement, old.proof_technique, old.tags, old.why_failed
    );
    INSERT INTO findings_fts (
        rowid, title, description, problem_id, theorem_name, theorem_statement,
        proof_technique, tags, why_failed
    ) VALUES (
        new.id, new.title, new.description, new.problem_id, new.theorem_name,
        new.theorem_statement, new.proof_technique, new.tags, new.why_failed
    );
END;

CREATE TABLE IF NOT EXISTS strategies (
    id INTEGER PRIMARY KEY,
    problem_id TEXT,
    problem_name TEXT,
    domain_id TEXT REFERENCES domains (id),
    approach_name TEXT,
    approach_description TEXT,
    outcome TEXT CHECK (outcome IN ('proven', 'partial', 'failed', 'in_flight', 'untried')),
    submission_slot INTEGER,
    submission_uuid TEXT,
    finding_ids TEXT,
    attempts INTEGER DEFAULT 1,
    last_attempted TEXT,
    learned TEXT,
    created_at TEXT DEFAULT CURRENT_TIMESTAMP
);

CREATE TABLE IF NOT EXISTS problems (
    id TEXT PRIMARY KEY,
    name TEXT,
    domain_id TEXT REFERENCES domains (id),
    status TEXT DEFAULT 'open'
        CHECK (status IN ('open', 'proven', 'partial', 'false', 'in_flight')),
    submission_count INTEGER DEFAULT 0,
    proven_count INTEGER DEFAULT 0,
    failed_count INTEGER DEFAULT 0,
    statement TEXT,
    best_result TEXT,
    created_at TEXT DEFAULT CURRENT_TIMESTAMP,
    updated_at TEXT DEFAULT CURRENT_TIMESTAMP
);
