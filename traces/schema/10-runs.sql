-- A run, and what is stored with it at every trace level.
--
-- Times are core cycles from the start of the task, and an end is the first cycle after. Each table
-- of a run's rows has `run_id` first in its key, so reading one run never scans another. A table
-- named *_rows is storage: read the view that stands on it.
--
-- In a table WITHOUT ROWID, no column that stands before one of the key is declared NOT NULL:
-- SQLite 3.40's PRAGMA integrity_check would report NULLs in it that are not there.

CREATE TABLE runs (
    id                 INTEGER PRIMARY KEY AUTOINCREMENT,
    sweep_id           INTEGER,          -- the sweep that simulated it, if any
    op                 TEXT NOT NULL,    -- an operator's name, or a stream's file
    variant            TEXT,
    chip               TEXT NOT NULL,
    dtype              TEXT,
    shape              TEXT,             -- of the first input: '326x326'
    status             TEXT NOT NULL,    -- 'ok', 'fault' or 'mismatch'
    cycles             INTEGER,          -- the whole task; NULL unless `finished`
    time_us            REAL,             -- the same, as the profiler's Task Duration
    command            TEXT,
    mismatch           TEXT,             -- where the output differs from the reference
    bottleneck         TEXT,             -- what limits it, in a sentence
    advice             TEXT,             -- what to try
    verified           INTEGER NOT NULL, -- 1 if compared with a reference, and equal
    finished           INTEGER NOT NULL, -- 1 if every block ran to its end
    end_cycle          INTEGER NOT NULL, -- when it finished, or stopped
    sampled            INTEGER NOT NULL, -- 1 if vector functions were checked on a sample only
    timing_only        INTEGER NOT NULL, -- 1 if no values were computed
    trace              TEXT NOT NULL,    -- what was kept: 'none', 'tiles' or 'instructions'
    arch               INTEGER NOT NULL, -- 3510 for 950, 2201 for 910B
    clock_mhz          INTEGER NOT NULL,
    block_count        INTEGER NOT NULL, -- launched
    tile_count         INTEGER NOT NULL,
    instruction_count  INTEGER NOT NULL,
    tiling_key         INTEGER NOT NULL,
    workspace_bytes    INTEGER NOT NULL,
    ub_touched_bytes   INTEGER NOT NULL, -- the end of the highest access
    ub_allocated_bytes INTEGER NOT NULL, -- the end of the highest buffer
    ub_available_bytes INTEGER NOT NULL, -- the local memory
    version            TEXT NOT NULL,    -- of the program that simulated it
    compiler           TEXT,             -- that built an Ascend C kernel: 'Clang 16.0.6'
    max_abs_error      REAL,             -- over all outputs; NULL if none was compared
    max_rel_error      REAL
);

-- What the run was asked for, and what the operator chose.
CREATE TABLE settings (
    run_id   INTEGER NOT NULL,
    name     TEXT,
    value,                     -- a number or text
    given    INTEGER,          -- 1 if by the user
    position INTEGER NOT NULL,
    PRIMARY KEY (run_id, position)
) WITHOUT ROWID;

-- The fields of the tiling record.
CREATE TABLE tiling (
    run_id   INTEGER NOT NULL,
    name     TEXT,
    value,
    position INTEGER NOT NULL, -- in the record, from 0
    PRIMARY KEY (run_id, position)
) WITHOUT ROWID;

-- Every parameter of the chip, as the run used it.
CREATE TABLE chip_parameters (
    run_id INTEGER NOT NULL,
    name   TEXT NOT NULL,
    value  NUMERIC NOT NULL,
    status TEXT NOT NULL, -- how it is known, as `aivsim chips` says
    PRIMARY KEY (run_id, name)
) WITHOUT ROWID;

CREATE TABLE notes (
    run_id   INTEGER NOT NULL,
    position INTEGER NOT NULL,
    note     TEXT NOT NULL,
    PRIMARY KEY (run_id, position)
) WITHOUT ROWID;

-- Repeats of a kind at one source line on one core are one row, which describes the first.
CREATE TABLE faults (
    run_id         INTEGER NOT NULL,
    severity       TEXT,             -- 'error' or 'warning'
    kind           TEXT,             -- 'ub_misaligned'
    code           TEXT,             -- as the device prints it; NULL where it prints nothing
    core           INTEGER,          -- these six are NULL where they do not apply
    block          INTEGER,
    tile           INTEGER,
    pipe           TEXT,
    cycle          INTEGER,
    address        INTEGER,          -- in UB, or from the start of the tensor in the message
    source         TEXT,             -- 'file:line'
    message        TEXT,
    count          INTEGER,
    address_space  TEXT,             -- 'UB' or 'GM'
    related_source TEXT,             -- the other side of a race
    position       INTEGER NOT NULL, -- errors, warnings, then the waived; each by core and cycle
    stack          TEXT,             -- the callers of `source`, innermost first, one a line; or NULL
    related_stack  TEXT,             -- those of `related_source`
    waived         INTEGER DEFAULT 0, -- 1 if it does not fail the run
    follows        INTEGER,          -- the position of the fault of which it is only a consequence
    PRIMARY KEY (run_id, position)
) WITHOUT ROWID;

-- The traffic of all cores together.
CREATE TABLE memory (
    run_id          INTEGER PRIMARY KEY,
    read_bytes      INTEGER NOT NULL, -- from GM, as the cores asked
    write_bytes     INTEGER NOT NULL,
    l2_hit_bytes    INTEGER NOT NULL, -- of read_bytes
    hbm_read_bytes  INTEGER NOT NULL,
    hbm_write_bytes INTEGER NOT NULL,
    l2_busy_cycles  INTEGER NOT NULL,
    hbm_busy_cycles INTEGER NOT NULL
);

-- The cores that were given a block.
CREATE TABLE cores (
    run_id        INTEGER NOT NULL,
    core          INTEGER NOT NULL,
    blocks        INTEGER NOT NULL,
    idle_blocks   INTEGER NOT NULL, -- those that found no work
    active_cycles INTEGER NOT NULL, -- the lengths of its blocks, added up
    PRIMARY KEY (run_id, core)
) WITHOUT ROWID;

CREATE TABLE pipe_rows (
    run_id          INTEGER NOT NULL,
    core            INTEGER NOT NULL,
    pipe            INTEGER NOT NULL, -- pipe_names.id
    busy_cycles     INTEGER NOT NULL,
    wait_cycles     INTEGER NOT NULL,
    bytes           INTEGER NOT NULL,
    conflict_cycles INTEGER NOT NULL,
    PRIMARY KEY (run_id, core, pipe)
) WITHOUT ROWID;

CREATE TABLE pipe_names (id INTEGER PRIMARY KEY, name TEXT NOT NULL);

-- The totals of each pipe of each core.
CREATE VIEW pipes AS
SELECT run_id,
       core,
       name AS pipe,   -- 'S', 'V', 'MTE2' or 'MTE3'
       busy_cycles,
       wait_cycles,    -- with an instruction that it could not start
       bytes,          -- to and from GM
       conflict_cycles -- of busy_cycles, lost to UB bank conflicts
FROM pipe_rows CROSS JOIN pipe_names ON id = pipe_rows.pipe;

-- The named ranges of UB. One that many blocks declare alike is one row.
CREATE TABLE buffers (
    run_id   INTEGER NOT NULL,
    position INTEGER NOT NULL,
    name     TEXT NOT NULL,
    start    INTEGER NOT NULL,
    bytes    INTEGER NOT NULL,
    block    INTEGER NOT NULL, -- the first to declare it
    source   TEXT,
    PRIMARY KEY (run_id, position)
) WITHOUT ROWID;
