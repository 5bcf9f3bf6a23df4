-- Gives the tables of format 1 the columns that they lack. pad-1.sql must add the same.

ALTER TABLE runs ADD COLUMN compiler TEXT;
ALTER TABLE runs ADD COLUMN max_abs_error REAL;
ALTER TABLE runs ADD COLUMN max_rel_error REAL;

ALTER TABLE faults ADD COLUMN stack TEXT;
ALTER TABLE faults ADD COLUMN related_stack TEXT;
ALTER TABLE faults ADD COLUMN waived INTEGER DEFAULT 0;
ALTER TABLE faults ADD COLUMN follows INTEGER;

ALTER TABLE site_rows ADD COLUMN stack TEXT;

ALTER TABLE sweep_check_rows ADD COLUMN warm_speedup REAL;
ALTER TABLE sweep_check_rows ADD COLUMN cold_speedup REAL;

-- 42-sweep-ranks.sql makes these again.
DROP VIEW sweep_rules;
DROP VIEW sweep_problems;
DROP VIEW memory_floors;
DROP VIEW sweep_points;
DROP VIEW sweep_outcomes;
DROP VIEW sweep_progress;
