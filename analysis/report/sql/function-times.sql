-- The statements of vector functions, over the whole run.

SELECT function, call_site, site, sum(cycles) AS busy_cycles,
       sum(conflict_cycles) AS conflict_cycles, 0 AS wait_cycles,
       iif(is_simt AND f.statement NOTNULL, 32 * sum(operations), 0) AS lanes,
       sum(threads) AS threads
FROM function_time_rows t
JOIN function_statement_rows f ON f.run_id = :run AND f.id = t.statement
WHERE t.run_id = :run
GROUP BY f.id;
