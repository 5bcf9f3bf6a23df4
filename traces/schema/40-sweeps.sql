-- Sweeps. A problem is what is to be computed, and on which chip. A choice is one combination of
-- settings. A point is a problem solved with a choice. Problems and choices count from 1, and
-- choice 0 is the operator's own tiling, which is a yardstick and no part of the grid.
--
-- Nothing ranks points but the views below, so the command, the queries, the report and a merged
-- database agree.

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

-- A point that led its problem was run again in full, and with the assumed parameters changed.
CREATE TABLE sweep_check_rows (
    sweep_id         INTEGER NOT NULL,
    problem          INTEGER NOT NULL,
    choice           INTEGER NOT NULL,
    run_id           INTEGER, -- the full run; NULL if that was refused
    refusal          TEXT,
    halved_speedup   REAL,    -- over the operator's own tiling; NULL unless both ran clean
    doubled_speedup  REAL,
    PRIMARY KEY (sweep_id, problem, choice)
) WITHOUT ROWID;

-- How far each sweep has come.
CREATE VIEW sweep_progress AS
SELECT id AS sweep_id,
       op,
       point_count,
       (SELECT count(*) FROM sweep_point_rows WHERE sweep_id = s.id AND choice > 0) AS points,
       (SELECT count(*) FROM sweep_problem_rows WHERE sweep_id = s.id) AS problem_count,
       tie_pct
FROM sweeps s;

-- What came of each point, and of the operator's own tiling.
CREATE VIEW sweep_outcomes AS
SELECT p.sweep_id,
       p.problem,
       p.choice,
       c.settings,                              -- a JSON object: {"tile":4096,"variant":"fill"}
       c.options,                               -- '--tile 4096 --variant fill'
       r.id AS run_id,                          -- the full run, if there was one
       coalesce(r.status, 'refused') AS status, -- or the run's: 'ok', 'fault' or 'mismatch'
       coalesce(p.refusal,
                (SELECT kind || ': ' || replace(substr(message, 1, instr(message || char(10) ||
                            'help: ', char(10) || 'help: ') - 1), char(10), '; ') FROM faults
                 WHERE run_id = r.id AND NOT waived
                   AND (severity = 'error' OR kind = 'ub_overcommit' OR s.fail_on = 'warning')
                 ORDER BY position LIMIT 1),
                iif(r.status = 'ok', NULL, r.status || coalesce(': ' || r.mismatch, ''))
       ) AS reason,                             -- why it cannot win; NULL for a clean point
       iif(r.finished, r.cycles, NULL) AS cycles,
       iif(r.finished, r.time_us, NULL) AS time_us,
       r.ub_allocated_bytes AS ub_bytes,
       (SELECT count(*) FROM cores WHERE run_id = r.id) AS cores, -- that were given a block
       coalesce(r.verified, 0) AS verified,
       k.choice IS NOT NULL AS checked,         -- 1 once it has been tried in full
       k.refusal AS check_refusal,              -- why that could not be done
       k.halved_speedup,                        -- over the operator's own tiling, with every
       k.doubled_speedup,                       -- assumed parameter halved; and doubled
       s.tie_pct
FROM sweep_point_rows p
JOIN sweeps s ON s.id = p.sweep_id
JOIN sweep_choice_rows c USING (sweep_id, choice)
LEFT JOIN sweep_check_rows k USING (sweep_id, problem, choice)
LEFT JOIN runs r ON r.id = coalesce(k.run_id, p.run_id);

-- The points of the grid, ranked in each problem by time, then UB, then cores. It has the columns
-- of sweep_outcomes; those that it adds are NULL for a point that is not clean.
CREATE VIEW sweep_points AS
SELECT *,
       iif(reason IS NULL, row_number() OVER by_time, NULL) AS rank, -- 1 for the best
       iif(reason IS NULL, 100.0 * cycles / max(min(cycles) OVER by_time, 1) - 100 * (cycles > 0),
           NULL) AS slowdown_pct,                                    -- against the best
       iif(reason IS NULL, 100 * cycles <= (100 + tie_pct) * min(cycles) OVER by_time,
           NULL) AS tied,                                            -- 1 if as good as the best
       iif(reason IS NULL, coalesce(cycles < min(cycles) OVER less_ub, 1),
           NULL) AS best_for_ub,   -- 1 if nothing is as fast with no more UB
       iif(reason IS NULL, coalesce(cycles < min(cycles) OVER fewer_cores, 1),
           NULL) AS best_for_cores -- 1 if nothing is as fast on no more cores
FROM sweep_outcomes
WHERE choice > 0
WINDOW peers AS (PARTITION BY sweep_id, problem, reason IS NULL),
       by_time AS (peers ORDER BY cycles, ub_bytes, cores, choice),
       less_ub AS (peers ORDER BY ub_bytes, cycles, cores, choice
                   ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING),
       fewer_cores AS (peers ORDER BY cores, cycles, ub_bytes, choice
                       ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING);

-- The time that a run's traffic alone takes at the chip's bandwidths. Writes that are still in L2
-- when the run ends never reach HBM, so they count against L2 only.
CREATE VIEW memory_floors AS
SELECT m.run_id,
       (read_bytes + write_bytes) / (1000.0 * l2.value) AS l2_us,
       (hbm_read_bytes + hbm_write_bytes) / (1000.0 * hbm.value) AS hbm_us
FROM memory m
JOIN chip_parameters l2 ON l2.run_id = m.run_id AND l2.name = 'l2_gbps'
JOIN chip_parameters hbm ON hbm.run_id = m.run_id AND hbm.name = 'hbm_gbps';

-- Each problem that has a point, with its best one and the operator's own tiling.
CREATE VIEW sweep_problems AS
SELECT g.sweep_id,
       g.problem,
       q.settings,                   -- a JSON object: {"shape":"4096"}
       q.options,                    -- '--shape 4096'
       q.point_count,
       g.points,                     -- of those, stored so far
       g.clean_points,
       g.tied_points,                -- the best among them
       b.choice AS best_choice,      -- the best_ columns are NULL if no point is clean
       b.run_id AS best_run_id,
       b.settings AS best_settings,
       b.options AS best_options,
       b.time_us AS best_us,
       b.verified AS best_verified,
       d.run_id AS default_run_id,
       d.time_us AS default_us,
       d.reason AS default_reason,   -- NULL if the operator's own tiling is clean
       iif(d.reason IS NULL, d.time_us / b.time_us, NULL) AS speedup,
       b.halved_speedup,
       b.doubled_speedup,
       CASE WHEN b.choice IS NULL OR d.choice IS NULL THEN NULL
            WHEN d.reason IS NOT NULL THEN 'default_fails'
            WHEN 100 * b.cycles > (100 + b.tie_pct) * d.cycles THEN 'default_wins'
            WHEN 100 * d.cycles <= (100 + b.tie_pct) * b.cycles THEN 'tie'
            WHEN 100 * min(b.halved_speedup, b.doubled_speedup) > 100 + b.tie_pct THEN 'robust_gain'
            ELSE 'uncertain_gain'    -- not shown to last with the assumed parameters changed
       END AS verdict,
       g.floor_us,                   -- the least memory floor of any clean point
       b.time_us / g.floor_us AS floor_ratio
FROM (SELECT sweep_id, problem, count(*) AS points, count(rank) AS clean_points,
             coalesce(sum(tied), 0) AS tied_points, min(iif(rank = 1, choice, NULL)) AS best_choice,
             min((SELECT max(l2_us, hbm_us) FROM memory_floors f
                  WHERE f.run_id = p.run_id AND p.reason IS NULL)) AS floor_us
      FROM sweep_points p
      GROUP BY sweep_id, problem) g
JOIN sweep_problem_rows q USING (sweep_id, problem)
LEFT JOIN sweep_outcomes b ON (b.sweep_id, b.problem, b.choice) = (g.sweep_id, g.problem, g.best_choice)
LEFT JOIN sweep_outcomes d ON (d.sweep_id, d.problem, d.choice) = (g.sweep_id, g.problem, 0);

-- Each choice as a rule for all the sweep's problems, ranked by mean and then worst slowdown.
CREATE VIEW sweep_rules AS
SELECT sweep_id,
       iif(everywhere, row_number() OVER by_mean, NULL) AS rank, -- NULL unless clean on every one
       choice,
       settings,
       options,
       mean_slowdown_pct,  -- against each problem's best, over those on which it is clean
       worst_slowdown_pct,
       clean_problems,
       failed_problems
FROM (SELECT sweep_id, choice, settings, options, max(ub_bytes) AS ub_bytes, max(cores) AS cores,
             round(avg(slowdown_pct), 6) AS mean_slowdown_pct,
             round(max(slowdown_pct), 6) AS worst_slowdown_pct,
             count(rank) AS clean_problems, count(reason) AS failed_problems,
             count(rank) = (SELECT count(*) FROM sweep_problem_rows q WHERE q.sweep_id = p.sweep_id)
                 AS everywhere
      FROM sweep_points p
      GROUP BY sweep_id, choice)
WINDOW by_mean AS (PARTITION BY sweep_id, everywhere
                   ORDER BY mean_slowdown_pct, worst_slowdown_pct, ub_bytes, cores, choice);
