-- A run's notes, settings, tiling record and chip. Numbers are text here: JavaScript's end at 2^53.

SELECT 'note' AS part, NULL AS name, note AS value, NULL AS origin FROM notes WHERE run_id = :run
UNION ALL
SELECT 'setting', name, CAST(value AS TEXT), iif(given, 'given', 'default')
FROM settings WHERE run_id = :run
UNION ALL
SELECT 'tiling', name, CAST(value AS TEXT), NULL FROM tiling WHERE run_id = :run
UNION ALL
SELECT 'chip', name, CAST(value AS TEXT), status FROM chip_parameters WHERE run_id = :run;
