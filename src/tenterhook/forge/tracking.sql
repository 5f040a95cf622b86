-- The one table of tracking.db that `mk refute` needs, with math-forge's columns.
CREATE TABLE IF NOT EXISTS false_lemmas (
    id INTEGER PRIMARY KEY,
    pattern_number INTEGER,
    lemma_name TEXT NOT NULL UNIQUE,
    false_statement TEXT NOT NULL,
    false_statement_english TEXT,
    counterexample TEXT NOT NULL,
    why_false TEXT NOT NULL,
    evidence_level TEXT NOT NULL CHECK (evidence_level IN (
        'aristotle_verified', 'ai_verified', 'reasoning_based', 'trivially_false'
    )),
    discovered_by TEXT,
    discovered_date TEXT,
    verified_by TEXT,
    verification_date TEXT,
    related_slot TEXT,
    aristotle_uuid TEXT,
    impact TEXT,
    avoid_pattern TEXT,
    correct_approach TEXT,
    created_at TEXT DEFAULT CURRENT_TIMESTAMP,
    updated_at TEXT DEFAULT CURRENT_TIMESTAMP,
    notes TEXT,
    frontier_id TEXT,
    failed_approach_id INTEGER
);
