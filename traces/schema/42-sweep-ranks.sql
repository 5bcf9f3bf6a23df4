-- Nothing ranks a sweep's points but these views, so the command, the queries, the report and a
-- merged database agree.
--
-- SQLite reads only the sweep that is asked for as long as each SELECT has one window, and none
-- groups or outer-joins such a view. So a group is a window here, of which the first row is kept.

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
       s.tie_pct,
       k.warm_speedup,                          -- the same with L2 warm; and cold
       k.cold_speedup
FROM sweep_point_rows p
JOIN sweeps s ON s.id = p.sweep_id
JOIN sweep_choice_rows c USING (sweep_id, choice)
LEFT JOIN sweep_check_rows k USING (sweep_id, problem, choice)
LEFT JOIN runs r ON r.id = coalesce(k.run_id, p.run_id);

-- The points of the grid, ranked in each problem by time, then UB, then cores. It has the columns
-- of sweep_outcomes; those that it adds are NULL for a point that is not clean.
CREATE VIEW sweep_points AS
SELECT *,
       iif(reason IS NULL, coalesce(cycles < min(cycles) OVER fewer_cores, 1),
           NULL) AS best_for_cores -- 1 if nothing is as fast on no more cores
FROM (
    SELECT *,
           iif(reason IS NULL, coalesce(cycles < min(cycles) OVER less_ub, 1),
               NULL) AS best_for_ub -- 1 if nothing is as fast with no more UB
    FROM (
        SELECT *,
               iif(reason IS NULL, row_number() OVER by_time, NULL) AS rank, -- 1 for the best
               iif(reason IS NULL,
                   100.0 * cycles / max(min(cycles) OVER by_time, 1) - 100 * (cycles > 0),
                   NULL) AS slowdown_pct, -- against the best
               iif(reason IS NULL, 100 * cycles <= (100 + tie_pct) * min(cycles) OVER by_time,
                   NULL) AS tied          -- 1 if as good as the best
        FROM sweep_outcomes
        WHERE choice > 0
        WINDOW by_time AS (PARTITION BY sweep_id, problem, reason IS NULL
                           ORDER BY cycles, ub_bytes, cores, choice))
    WINDOW less_ub AS (PARTITION BY sweep_id, problem, reason IS NULL
                       ORDER BY ub_bytes, cycles, cores, choice
                       ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING))
WINDOW fewer_cores AS (PARTITION BY sweep_id, problem, reason IS NULL
                       ORDER BY cores, cycles, ub_bytes, choice
                       ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
ORDER BY sweep_id, problem, reason IS NULL, cycles, ub_bytes, cores, choice;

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
SELECT sweep_id,
       problem,
       q.settings,                   -- a JSON object: {"shape":"4096"}
       q.options,                    -- '--shape 4096'
       point_count,
       points,                       -- of those, stored so far
       clean_points,
       tied_points,                  -- the best among them
       iif(rank, choice, NULL) AS best_choice, -- the best_ columns are NULL if no point is clean
       iif(rank, run_id, NULL) AS best_run_id,
       iif(rank, b.settings, NULL) AS best_settings,
       iif(rank, b.options, NULL) AS best_options,
       best_us,
       iif(rank, verified, NULL) AS best_verified,
       default_run_id,
       default_us,
       default_reason,               -- NULL if the operator's own tiling is clean
       iif(default_reason IS NULL, default_us / best_us, NULL) AS speedup,
       iif(rank, halved_speedup, NULL) AS halved_speedup,
       iif(rank, doubled_speedup, NULL) AS doubled_speedup,
       CASE WHEN rank IS NULL OR coalesce(default_run_id, default_reason) IS NULL THEN NULL
            WHEN default_reason IS NOT NULL THEN 'default_fails'
            WHEN 100 * cycles > (100 + tie_pct) * default_cycles THEN 'default_wins'
            WHEN 100 * default_cycles <= (100 + tie_pct) * cycles THEN 'tie'
            WHEN 100 * min(halved_speedup, doubled_speedup, coalesce(warm_speedup, 1e9),
                           coalesce(cold_speedup, 1e9)) > 100 + tie_pct THEN 'robust_gain'
            ELSE 'uncertain_gain'    -- not shown to last under each of those conditions
       END AS verdict,
       floor_us,                     -- the least memory floor of any clean point
       best_us / floor_us AS floor_ratio,
       iif(rank, nullif(warm_speedup, 0), NULL) AS warm_speedup,
       iif(rank, nullif(cold_speedup, 0), NULL) AS cold_speedup
FROM (SELECT b.*, iif(rank, time_us, NULL) AS best_us,
             (SELECT run_id FROM sweep_outcomes d
              WHERE (d.sweep_id, d.problem, d.choice) = (b.sweep_id, b.problem, 0)) AS default_run_id,
             (SELECT cycles FROM sweep_outcomes d
              WHERE (d.sweep_id, d.problem, d.choice) = (b.sweep_id, b.problem, 0)) AS default_cycles,
             (SELECT time_us FROM sweep_outcomes d
              WHERE (d.sweep_id, d.problem, d.choice) = (b.sweep_id, b.problem, 0)) AS default_us,
             (SELECT reason FROM sweep_outcomes d
              WHERE (d.sweep_id, d.problem, d.choice) = (b.sweep_id, b.problem, 0)) AS default_reason
      FROM (SELECT *, row_number() OVER peers AS place, count(*) OVER peers AS points,
                   count(rank) OVER peers AS clean_points,
                   coalesce(sum(tied) OVER peers, 0) AS tied_points,
                   min((SELECT max(l2_us, hbm_us) FROM memory_floors f
                        WHERE f.run_id = p.run_id AND p.reason IS NULL)) OVER peers AS floor_us
            FROM sweep_points p
            WINDOW peers AS (PARTITION BY sweep_id, problem ORDER BY rank NULLS LAST
                             ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)) b
      WHERE place = 1) b
JOIN sweep_problem_rows q USING (sweep_id, problem);

-- Each choice over all the problems on which it has run, the operator's own tiling included.
CREATE VIEW sweep_choice_totals AS
SELECT sweep_id, choice, settings, options, ub_bytes, cores, mean_slowdown_pct, worst_slowdown_pct,
       clean_problems, failed_problems,
       clean_problems = (SELECT count(*) FROM sweep_problem_rows q WHERE q.sweep_id = t.sweep_id)
           AS everywhere
FROM (SELECT sweep_id, choice, settings, options, problem = min(problem) OVER peers AS first,
             max(ub_bytes) OVER peers AS ub_bytes, max(cores) OVER peers AS cores,
             round(avg(slowdown_pct) OVER peers, 6) AS mean_slowdown_pct,
             round(max(slowdown_pct) OVER peers, 6) AS worst_slowdown_pct,
             sum(reason IS NULL) OVER peers AS clean_problems,
             count(reason) OVER peers AS failed_problems
      FROM (SELECT sweep_id, problem, choice, settings, options, reason, ub_bytes, cores,
                   100.0 * iif(reason IS NULL, cycles, NULL) /
                   max(min(iif(choice > 0 AND reason IS NULL, cycles, NULL))
                       OVER (PARTITION BY sweep_id, problem), 1) - 100 * (cycles > 0) AS slowdown_pct
            FROM sweep_outcomes)
      WINDOW peers AS (PARTITION BY sweep_id, choice)) t
WHERE first;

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
FROM sweep_choice_totals
WHERE choice > 0
WINDOW by_mean AS (PARTITION BY sweep_id, everywhere
                   ORDER BY mean_slowdown_pct, worst_slowdown_pct, ub_bytes, cores, choice);
