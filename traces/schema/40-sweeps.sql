-- Sweeps. A problem is what is to be computed, and on which chip. A choice is one combination of
-- settings. A point is a problem solved with a choice. Problems and choices count from 1, and
-- choice 0 is the operator's own tiling, which is a yardstick and no part of the grid.

CREATE TABLE sweeps (
    id          INTEGER PRIMARY KEY,
    identity    INTEGER NOT NULL UNIQUE, -- of all its points: shards and resumptions share it
    op          TEXT NOT NULL,
    command     TEXT,
    point_count INTEGER NOT NULL,        -- of the whole grid, stored yet or not
    fail_on     TEXT,                    -- 'error' or 'warning', if --fail-on was given
    tie_pct     REAL NOT NULL,           -- a point this close to the best ties with it
    recency     INTEGER NOT NULL,        -- highest for the sweep that was run or merged last
    after_run   INTEGER                  -- the latest run when it was last started here
);

-- The options that were given values, in the order of the grid: the last varies fastest.
CREATE TABLE sweep_axes (
    sweep_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    name     TEXT NOT NULL, -- its key in `settings`: 'tile', 'shape', 'chip.hbm_gbps'
    role     TEXT NOT NULL, -- 'problem' or 'choice'
    list     TEXT NOT NULL, -- its values, as a JSON array
    PRIMARY KEY (sweep_id, position)
) WITHOUT ROWID;

CREATE TABLE sweep_problem_rows (
    sweep_id    INTEGER NOT NULL,
    problem     INTEGER NOT NULL,
    settings    TEXT NOT NULL,    -- a JSON object
    options     TEXT NOT NULL,    -- the same, as `aivsim run` takes them
    point_count INTEGER NOT NULL, -- a default grid has only the choices that apply to it
    PRIMARY KEY (sweep_id, problem)
) WITHOUT ROWID;

CREATE TABLE sweep_choice_rows (
    sweep_id INTEGER NOT NULL,
    choice   INTEGER NOT NULL,
    settings TEXT NOT NULL, -- "auto" for one that is left to the operator
    options  TEXT NOT NULL,
    PRIMARY KEY (sweep_id, choice)
) WITHOUT ROWID;

-- The points that are done. One that an earlier sweep simulated shares that sweep's run.
CREATE TABLE sweep_point_rows (
    sweep_id INTEGER NOT NULL,
    problem  INTEGER NOT NULL,
    choice   INTEGER NOT NULL,
    identity INTEGER NOT NULL, -- of the kernel, inputs, settings, chip values and program
    run_id   INTEGER,          -- NULL if it was refused
    refusal  TEXT,
    PRIMARY KEY (sweep_id, problem, choice)
) WITHOUT ROWID;

CREATE INDEX sweep_point_identities ON sweep_point_rows (identity);

-- A point that led its problem was run again in full, and timed under other conditions.
CREATE TABLE sweep_check_rows (
    sweep_id         INTEGER NOT NULL,
    problem          INTEGER NOT NULL,
    choice           INTEGER NOT NULL,
    run_id           INTEGER, -- the full run; NULL if that was refused
    refusal          TEXT,
    halved_speedup   REAL,    -- over the operator's own tiling; NULL unless both ran clean
    doubled_speedup  REAL,
    warm_speedup     REAL,    -- the same with L2 warm; 0 unless both ran clean; NULL in format 1
    cold_speedup     REAL,
    PRIMARY KEY (sweep_id, problem, choice)
) WITHOUT ROWID;
