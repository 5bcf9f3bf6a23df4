-- For each problem of a sweep whose best point beats the default, the setting that gains most.
--
-- A setting is worth what the best point loses with the value nearest to the default's. What that
-- leaves unexplained goes to the settings that were never varied, or else to those whose default
-- is off the grid.

WITH winners AS MATERIALIZED (
    SELECT * FROM sweep_problems
    WHERE sweep_id = :sweep AND verdict IN ('robust_gain', 'uncertain_gain')),
changes AS MATERIALIZED (
    SELECT *, json_remove(best_settings, path) AS others FROM (
        SELECT w.problem, j.key AS name, j.value, printf('$."%s"', j.key) AS path,
               best_settings, best_us, default_us, speedup,
               json_array_length(list) = 1 AS fixed,
               iif(j.key = 'variant', (SELECT variant FROM runs WHERE id = default_run_id),
                   coalesce((SELECT value FROM settings WHERE run_id = default_run_id AND name = j.key),
                            (SELECT value FROM tiling WHERE run_id = default_run_id AND name = j.key),
                            (SELECT CAST(value AS INTEGER) FROM chip_parameters
                             WHERE run_id = default_run_id AND 'chip.' || name = j.key))) AS own
        FROM winners w, json_each(best_settings) j
        JOIN sweep_axes a ON a.sweep_id = :sweep AND a.name = j.key)
    WHERE value <> 'auto' AND CAST(value AS TEXT) IS NOT CAST(own AS TEXT)),
points AS MATERIALIZED (
    SELECT problem, settings, time_us FROM sweep_outcomes
    WHERE sweep_id = :sweep AND choice > 0 AND reason IS NULL),
neighbours AS (
    SELECT c.*, time_us, json_extract(settings, path) AS tried
    FROM changes c JOIN points p USING (problem)
    WHERE json_remove(settings, path) = others),
nearest AS MATERIALIZED (
    SELECT * FROM (
        SELECT *, row_number() OVER (
                      PARTITION BY problem, name
                      ORDER BY exact DESC, abs(tried - own), abs(time_us - default_us)) AS nearness
        FROM (SELECT *, tried = 'auto' OR CAST(tried AS TEXT) IS CAST(own AS TEXT) AS exact
              FROM neighbours))
    WHERE nearness = 1),
shares (problem, settings, factor, sentence) AS (
    SELECT problem, name, time_us / best_us,
           printf('%s: with %s in place of %s, the best point would take %.3f us', name, tried,
                  value, time_us)
    FROM nearest WHERE tried <> value
    UNION ALL
    SELECT problem, group_concat(name, ', '),
           speedup / (SELECT exp(sum(ln(time_us / best_us))) FROM nearest WHERE problem = n.problem),
           group_concat(name, ' with ') || ': ' ||
           group_concat(value || coalesce(' in place of ' || own, ''), ', and ')
    FROM nearest n
    WHERE NOT exact AND fixed = (SELECT max(fixed) FROM nearest WHERE problem = n.problem)
    GROUP BY problem)
SELECT problem, settings, round(max(factor), 3) AS speedup,
       'The change that matters most is ' || sentence || '.' AS sentence
FROM shares
GROUP BY problem
ORDER BY problem;
