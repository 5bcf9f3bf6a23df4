-- critical-path for a run that was stored in format 1, which has no releases. The path is inferred
-- from times, and the column `basis` says so: `(issuing)` also has whatever nothing else explains.
--
-- The walk starts at the instruction that ends last, and asks of each what let it start:
--   1. It waited: go to the work that it awaited, on whichever pipe or core.
--   2. Its pipe was busy until then: go to the pipe's previous instruction, or to a recent one that
--      ended just then. Work counts as keeping its pipe busy for as long as it is in flight.
--   3. Neither, so it had only just been issued: go to the scalar pipe's last instruction, or to
--      what ended its last wait.
-- A wait names the other pipe's latest work. If that was long over, or the wait was for room in a
-- queue, the walk goes instead to the instruction that the other pipe had then reached.
-- With --core, it starts at that core's last instruction, and the rest of the run is `(completion)`.

WITH RECURSIVE path (core, pipe, number, block, site, start_cycle, cycles, until_cycle, block_gap) AS (
    SELECT * FROM (SELECT core, pipe, number, block, site, start_cycle, cycles,
                          start_cycle + cycles, 0
                   FROM instruction_rows
                   WHERE run_id = :run
                     AND core = coalesce(:core, (SELECT core FROM blocks WHERE run_id = :run
                                                 ORDER BY end_cycle DESC, core))
                   ORDER BY start_cycle + cycles DESC, number
                   LIMIT 1)
    UNION ALL
    SELECT next.core, next.pipe, next.number, next.block, next.site, next.start_cycle, next.cycles,
           min(p.start_cycle, coalesce(waited.end_cycle, held.end_cycle,
                                       next.start_cycle + next.cycles)),
           iif(next.core = p.core AND next.block <> p.block,
               (SELECT start_cycle FROM blocks WHERE run_id = :run AND block = p.block)
               - (SELECT end_cycle FROM blocks WHERE run_id = :run AND block = next.block), 0)
    FROM path p
    LEFT JOIN wait_rows waited -- 1
           ON (waited.run_id, waited.core, waited.pipe) = (:run, p.core, p.pipe)
          AND waited.end_cycle = p.start_cycle AND waited.number = p.number
    LEFT JOIN instruction_rows busy -- 2
           ON (busy.run_id, busy.core, busy.pipe) = (:run, p.core, p.pipe)
          AND busy.number = iif(waited.core IS NULL, coalesce(
                (SELECT number FROM instruction_rows i
                 WHERE (run_id, core, pipe) = (:run, p.core, p.pipe)
                   AND number = (SELECT max(number) FROM instruction_rows
                                 WHERE (run_id, core, pipe) = (:run, p.core, p.pipe)
                                   AND number < p.number)
                   AND iif(site IN (SELECT id FROM site_rows WHERE run_id = :run AND is_sync),
                           p.start_cycle IN (i.start_cycle, i.start_cycle + cycles),
                           p.start_cycle <= i.start_cycle + cycles)),
                (SELECT max(number) FROM instruction_rows i
                 WHERE (run_id, core, pipe) = (:run, p.core, p.pipe)
                   AND number BETWEEN p.number - 64 AND p.number - 1
                   AND i.start_cycle + cycles = p.start_cycle)), NULL)
    LEFT JOIN instruction_rows scalar -- 3
           ON (scalar.run_id, scalar.core, scalar.pipe) = (:run, p.core, 0)
          AND scalar.number = iif(coalesce(waited.core, busy.core) IS NULL,
                                  (SELECT max(number) FROM instruction_rows
                                   WHERE (run_id, core, pipe) = (:run, p.core, 0)
                                     AND number < p.number), NULL)
    LEFT JOIN wait_rows held -- 3, where the scalar pipe waited after that instruction
           ON (held.run_id, held.core, held.pipe) = (:run, p.core, 0)
          AND held.end_cycle = iif(coalesce(waited.core, busy.core) IS NULL,
                                   (SELECT end_cycle FROM wait_rows
                                    WHERE (run_id, core, pipe) = (:run, p.core, 0)
                                      AND end_cycle <= p.start_cycle AND number <= p.number
                                      AND end_cycle > coalesce(scalar.start_cycle + scalar.cycles, 0)
                                    ORDER BY end_cycle DESC), NULL)
    LEFT JOIN instruction_rows awaited
           ON awaited.run_id = :run
          AND awaited.core = coalesce(waited.awaited_core, held.awaited_core)
          AND awaited.pipe = coalesce(waited.awaited_pipe, held.awaited_pipe)
          AND awaited.number = coalesce(waited.awaited_number, held.awaited_number)
    LEFT JOIN instruction_rows reached
           ON (reached.run_id, reached.core) = (:run, p.core)
          AND reached.pipe = coalesce(waited.awaited_pipe, held.awaited_pipe)
          AND reached.number = (SELECT number FROM instruction_rows
                                WHERE (run_id, core) = (:run, p.core) AND number < p.number
                                  AND pipe = coalesce(waited.awaited_pipe, held.awaited_pipe)
                                  AND start_cycle <= coalesce(waited.end_cycle, held.end_cycle)
                                ORDER BY number DESC)
          AND p.core = coalesce(waited.awaited_core, held.awaited_core)
          AND (reached.start_cycle > coalesce(awaited.start_cycle + awaited.cycles, -1)
               OR held.cause = (SELECT id FROM cause_names WHERE name = 'queue_full'))
    CROSS JOIN instruction_rows next
           ON next.run_id = :run
          AND next.core = coalesce(awaited.core, p.core)
          AND next.pipe = coalesce(reached.pipe, awaited.pipe, busy.pipe, 0)
          AND next.number = coalesce(reached.number, awaited.number, busy.number, scalar.number)
    -- Each step goes back in time or in program order, so the walk ends.
    WHERE next.start_cycle < p.start_cycle OR (next.core = p.core AND next.number < p.number)),

ends AS (
    SELECT (SELECT end_cycle FROM runs WHERE id = :run) AS run_cycles,
           max(until_cycle) AS last_cycle,
           (SELECT coalesce(b.start_cycle, p.start_cycle)
            FROM path p LEFT JOIN blocks b ON b.run_id = :run AND b.block = p.block
            ORDER BY p.start_cycle LIMIT 1) AS first_cycle,
           sum(block_gap) AS gap_cycles,
           sum(max(until_cycle - start_cycle, 0)) AS work_cycles,
           sum(max(until_cycle - start_cycle - cycles, 0)) AS sync_cycles -- from an end to its effect
    FROM path),

parts (pipe, name, source, instructions, cycles) AS (
    SELECT n.name, s.name, s.source, count(*), sum(min(until_cycle - start_cycle, cycles))
    FROM path
    JOIN pipe_names n ON n.id = pipe
    JOIN site_rows s ON s.run_id = :run AND s.id = site
    WHERE until_cycle > start_cycle AND cycles > 0
    GROUP BY 1, 2, 3
    UNION ALL SELECT NULL, '(launch)', NULL, NULL, first_cycle FROM ends
    UNION ALL SELECT NULL, '(between blocks)', NULL, NULL, gap_cycles FROM ends
    UNION ALL SELECT NULL, '(synchronising)', NULL, NULL, sync_cycles FROM ends
    UNION ALL SELECT NULL, '(completion)', NULL, NULL, run_cycles - last_cycle FROM ends
    UNION ALL SELECT 'S', '(issuing)', NULL, NULL,
                     last_cycle - first_cycle - gap_cycles - work_cycles FROM ends)

SELECT pipe, name, source, instructions, cycles,
       round(100.0 * cycles / run_cycles, 1) AS share_pct, 'inferred' AS basis
FROM parts, ends
WHERE cycles <> 0
ORDER BY cycles DESC, source;
