-- What let each piece of work start, and each block end. The trace level 'instructions' adds it.

CREATE TABLE release_rows (
    run_id         INTEGER NOT NULL,
    core           INTEGER NOT NULL,
    pipe           INTEGER NOT NULL, -- pipe_names.id; -1 for the end of a block
    number         INTEGER NOT NULL, -- of the instruction, or of the block
    after_core     INTEGER,
    after_pipe     INTEGER,
    after_number   INTEGER,          -- -1 for the launch
    gap_cycles     INTEGER,          -- since that work let go
    issuing_cycles INTEGER,          -- of the gap
    signal_cycles  INTEGER,          -- of the gap
    PRIMARY KEY (run_id, core, pipe, number)
) WITHOUT ROWID;

-- Each piece of work, and the earlier work that it started after. That let go of it either by
-- ending, or by freeing their pipe while still in flight. Flags, locks and barriers only pass a
-- release on, so they show as the cycles between the two.
CREATE VIEW releases AS
SELECT r.run_id,
       r.core,
       p.name AS pipe,
       r.number,
       i.start_cycle,
       a.core AS after_core,           -- these five are NULL if it came after the launch alone
       ap.name AS after_pipe,
       a.number AS after_number,
       s.name AS after_name,
       s.source AS after_source,
       i.start_cycle - r.gap_cycles AS released_cycle,
       r.issuing_cycles,               -- from then to its start: the scalar pipe was issuing,
       r.signal_cycles,                -- a flag, lock, barrier or SyncAll was on its way,
       r.gap_cycles - r.issuing_cycles - r.signal_cycles AS dispatch_cycles -- or a block was
FROM release_rows r
CROSS JOIN instruction_rows i USING (run_id, core, pipe, number)
LEFT JOIN pipe_names p ON p.id = r.pipe
LEFT JOIN instruction_rows a ON a.run_id = r.run_id AND a.core = r.after_core
                            AND a.pipe = r.after_pipe AND a.number = r.after_number
LEFT JOIN pipe_names ap ON ap.id = a.pipe
LEFT JOIN site_rows s ON s.run_id = r.run_id AND s.id = a.site;
