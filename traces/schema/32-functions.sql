-- Inside vector functions, for the trace level 'instructions'.

CREATE TABLE function_statement_rows (
    run_id    INTEGER NOT NULL,
    id        INTEGER NOT NULL,
    function  TEXT NOT NULL,
    statement TEXT,             -- NULL for the call itself
    is_simt   INTEGER NOT NULL,
    call_site INTEGER NOT NULL, -- site_rows.id, as in the call's row of instruction_rows
    site      INTEGER NOT NULL, -- the same again, for a statement with no line of its own
    PRIMARY KEY (run_id, id)
) WITHOUT ROWID;

CREATE TABLE function_time_rows (
    run_id          INTEGER NOT NULL,
    core            INTEGER NOT NULL,
    statement       INTEGER NOT NULL, -- function_statement_rows.id
    operations      INTEGER,
    threads         INTEGER,
    cycles          INTEGER,
    conflict_cycles INTEGER,
    PRIMARY KEY (run_id, core, statement)
) WITHOUT ROWID;

-- What each statement of a vector function took on a core, over all the calls from one line. The
-- cycles add up to those of the calls in `instructions`.
CREATE VIEW function_lines AS
SELECT t.run_id,
       t.core,
       f.function,
       iif(f.is_simt, 'simt', 'register') AS kind,
       c.source AS call_source,
       s.source,
       f.statement,       -- its text, or a register operation's name; NULL for the call itself
       t.operations,      -- executed, each once for every warp; for the call itself, calls
       iif(f.is_simt AND f.statement NOTNULL, t.threads, NULL) AS threads, -- active in those warps
       t.cycles,
       t.conflict_cycles, -- lost to UB bank conflicts
       s.stack            -- the callers of `source`, innermost first, one a line; or NULL
FROM function_time_rows t
JOIN function_statement_rows f ON f.run_id = t.run_id AND f.id = t.statement
LEFT JOIN site_rows c ON c.run_id = t.run_id AND c.id = f.call_site
LEFT JOIN site_rows s ON s.run_id = t.run_id AND s.id = f.site;
