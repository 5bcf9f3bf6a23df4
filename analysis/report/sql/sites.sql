-- The names and source lines to which `site` in work.sql and waits.sql refers.

SELECT id, name, source FROM site_rows WHERE run_id = :run;
