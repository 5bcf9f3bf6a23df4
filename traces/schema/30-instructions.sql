-- What the trace level 'instructions' adds. In the *_rows tables, -1 stands for none.

-- An instruction's name at a source line, spelled out once a run.
CREATE TABLE site_rows (
    run_id  INTEGER NOT NULL,
    id      INTEGER NOT NULL,
    name    TEXT, -- NULL for the site of a wait
    source  TEXT,
    is_sync INTEGER NOT NULL,
    stack   TEXT, -- the callers of `source`, innermost first, one a line; or NULL
    PRIMARY KEY (run_id, id)
) WITHOUT ROWID;

CREATE TABLE instruction_rows (
    run_id          INTEGER NOT NULL,
    core            INTEGER NOT NULL,
    pipe            INTEGER NOT NULL, -- pipe_names.id
    number          INTEGER NOT NULL,
    block           INTEGER,
    tile            INTEGER,
    site            INTEGER,          -- site_rows.id
    start_cycle     INTEGER,
    cycles          INTEGER,
    bytes           INTEGER,
    conflict_cycles INTEGER,
    PRIMARY KEY (run_id, core, pipe, number)
) WITHOUT ROWID;

-- A wait that the pipe's own work in flight hid has no cycles. It is kept for an export's arrows.
CREATE TABLE wait_rows (
    run_id         INTEGER NOT NULL,
    core           INTEGER NOT NULL,
    pipe           INTEGER NOT NULL,
    end_cycle      INTEGER NOT NULL,
    number         INTEGER NOT NULL,
    cycles         INTEGER,
    block          INTEGER,
    tile           INTEGER,
    site           INTEGER,
    cause          INTEGER,          -- cause_names.id
    awaited_core   INTEGER,
    awaited_pipe   INTEGER,          -- with no core, S if its issuing ended the wait
    awaited_number INTEGER,
    PRIMARY KEY (run_id, core, pipe, end_cycle, number)
) WITHOUT ROWID;

CREATE TABLE cause_names (id INTEGER PRIMARY KEY, name TEXT NOT NULL);

-- A DMA ends when its last byte has arrived, so those of one pipe can overlap. A wait, a lock and a
-- barrier have no length: they stand where the pipe got past them, and `waits` has the time lost.
CREATE VIEW instructions AS
SELECT i.run_id,
       i.core,
       i.block,
       nullif(i.tile, -1) AS tile,
       p.name AS pipe,
       s.name,                                -- as in a stream: 'copy_in'
       i.start_cycle,
       i.start_cycle + i.cycles AS end_cycle,
       i.bytes,                               -- to or from GM; for a tensor operation, into UB
       s.source,                              -- 'file:line'
       i.number,                              -- from 0 on each core, in program order
       i.conflict_cycles,                     -- of its length, lost to UB bank conflicts
       s.is_sync                              -- 1 for a flag, a lock or a barrier, which is no work
FROM instruction_rows i
LEFT JOIN pipe_names p ON p.id = i.pipe
LEFT JOIN site_rows s ON s.run_id = i.run_id AND s.id = i.site;

-- A pipe had an instruction that it could not start, and none of its own in flight.
CREATE VIEW waits AS
SELECT w.run_id,
       w.core,
       w.block,
       nullif(w.tile, -1) AS tile,
       p.name AS pipe,
       w.end_cycle - w.cycles AS start_cycle,
       w.end_cycle,
       c.name AS cause,                -- flag, lock, barrier, queue_full, sync_all or drain
       s.source,
       nullif(w.number, -1) AS number, -- of the instruction that waited; NULL for a drain
       a.core AS awaited_core,         -- the work that ended the wait; NULL if issuing did, or nothing
       a.number AS awaited_number,
       ap.name AS awaited_pipe,
       asite.name AS awaited_name,
       asite.source AS awaited_source
FROM wait_rows w
LEFT JOIN pipe_names p ON p.id = w.pipe
LEFT JOIN cause_names c ON c.id = w.cause
LEFT JOIN site_rows s ON s.run_id = w.run_id AND s.id = w.site
LEFT JOIN instruction_rows a ON a.run_id = w.run_id AND a.core = w.awaited_core
                            AND a.pipe = w.awaited_pipe AND a.number = w.awaited_number
LEFT JOIN pipe_names ap ON ap.id = a.pipe
LEFT JOIN site_rows asite ON asite.run_id = w.run_id AND asite.id = a.site
WHERE w.cycles > 0;
