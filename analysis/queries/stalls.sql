-- Time lost to waiting, by pipe, cause and source line, and what was waited for.
-- needs: instructions
-- :limit = 30
--
-- This is the view `waits`, grouped. Grouping before the names are looked up is much quicker.
-- A wait that names no work was ended by the scalar pipe's `(issuing)`, or never ended.

WITH totals AS (
    SELECT w.pipe, cause, w.site, a.site AS awaited_site,
           coalesce(a.pipe, iif(w.awaited_core < 0, w.awaited_pipe, NULL)) AS awaited_pipe,
           count(*) AS waits, sum(w.cycles) AS cycles, max(w.cycles) AS longest
    FROM wait_rows w
    LEFT JOIN instruction_rows a ON a.run_id = :run AND a.core = awaited_core
                                AND a.pipe = awaited_pipe AND a.number = awaited_number
    WHERE w.run_id = :run AND (:core IS NULL OR w.core = :core) AND w.cycles > 0
    GROUP BY w.site, a.site, w.pipe, cause, 5)
SELECT p.name AS pipe, c.name AS cause, s.source,
       sum(waits) AS waits,
       sum(cycles) AS cycles,
       round(100.0 * sum(cycles) / sum(sum(cycles)) OVER (), 1) AS share_pct, -- of all waiting
       max(longest) AS longest_cycles,
       ap.name AS awaited_pipe, coalesce(a.name, iif(ap.name = 'S', '(issuing)', NULL)) AS awaited_name,
       a.source AS awaited_source
FROM totals
JOIN pipe_names p ON p.id = pipe
JOIN cause_names c ON c.id = cause
JOIN site_rows s ON s.run_id = :run AND s.id = site
LEFT JOIN pipe_names ap ON ap.id = awaited_pipe
LEFT JOIN site_rows a ON a.run_id = :run AND a.id = awaited_site
GROUP BY p.name, c.name, s.source, ap.name, a.name, a.source
ORDER BY sum(cycles) DESC, p.name, s.source
LIMIT :limit;
