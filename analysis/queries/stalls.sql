-- Time lost to waiting, by pipe, cause and source line, and what was waited for.
-- needs: instructions
-- :limit = 30

SELECT pipe, cause, source,
       count(*) AS waits,
       sum(end_cycle - start_cycle) AS cycles,
       round(100.0 * sum(end_cycle - start_cycle) / sum(sum(end_cycle - start_cycle)) OVER (), 1)
           AS share_pct, -- of all waiting
       max(end_cycle - start_cycle) AS longest_cycles,
       awaited_pipe, awaited_name, awaited_source
FROM waits
WHERE run_id = :run AND (:core IS NULL OR core = :core)
GROUP BY pipe, cause, source, awaited_pipe, awaited_name, awaited_source
ORDER BY cycles DESC, pipe, source
LIMIT :limit;
