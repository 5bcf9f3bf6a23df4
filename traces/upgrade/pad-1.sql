-- Shows the tables of format 1 as alter-1.sql would leave them, to one connection that only reads.

CREATE TEMP VIEW runs AS
SELECT *, NULL AS compiler, NULL AS max_abs_error, NULL AS max_rel_error FROM main.runs;

CREATE TEMP VIEW faults AS
SELECT *, NULL AS stack, NULL AS related_stack, 0 AS waived, NULL AS follows FROM main.faults;

CREATE TEMP VIEW site_rows AS SELECT *, NULL AS stack FROM main.site_rows;

CREATE TEMP VIEW sweep_check_rows AS
SELECT *, NULL AS warm_speedup, NULL AS cold_speedup FROM main.sweep_check_rows;
