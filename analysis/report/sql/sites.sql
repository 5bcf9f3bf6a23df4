-- The names and source lines to which `site` in work.sql, waits.sql and site-times.sql refers.

SELECT id, name, source, stack FROM site_rows WHERE run_id = :run;
