-- Inside vector functions: the cycles, bank conflicts and divergence of each source line.
-- needs: instructions
--
-- A function's cycles add up to those of its calls. The row '(the call)' is their starting and
-- ending, and its operations are the calls. divergence_pct is the share of a SIMT line's lanes in
-- which no thread was active.

SELECT function, kind, source,
       sum(cycles) AS cycles,
       round(100.0 * sum(cycles) / sum(sum(cycles)) OVER (PARTITION BY function), 1) AS share_pct,
       sum(operations) AS operations,
       sum(conflict_cycles) AS conflict_cycles,
       round(100 - 100.0 * sum(threads) / (32 * sum(operations)), 1) AS divergence_pct,
       coalesce(group_concat(DISTINCT statement), '(the call)') AS statement
FROM function_lines
WHERE run_id = :run AND (:core IS NULL OR core = :core)
-- A function that has no lines of its own is told apart by its statements.
GROUP BY function, kind, source, iif(source IS call_source, statement, '')
ORDER BY sum(sum(cycles)) OVER (PARTITION BY function) DESC, function, sum(cycles) DESC, source;
