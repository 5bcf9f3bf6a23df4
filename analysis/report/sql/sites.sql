-- The names and source lines to which `site` in work.sql, waits.sql and the times refers. A call is
-- named with its function.

SELECT id, name || coalesce(' ' || functions, '') AS name, source, stack
FROM site_rows
LEFT JOIN (SELECT call_site, group_concat(DISTINCT function) AS functions
           FROM function_statement_rows WHERE run_id = :run GROUP BY call_site) ON call_site = id
WHERE run_id = :run;
