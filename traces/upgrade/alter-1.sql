-- Gives the tables of format 1 the columns that they lack. pad-1.sql must add the same.

ALTER TABLE runs ADD COLUMN compiler TEXT;
ALTER TABLE runs ADD COLUMN max_abs_error REAL;
ALTER TABLE runs ADD COLUMN max_rel_error REAL;

ALTER TABLE faults ADD COLUMN stack TEXT;
ALTER TABLE faults ADD COLUMN related_stack TEXT;
ALTER TABLE faults ADD COLUMN waived INTEGER DEFAULT 0;
ALTER TABLE faults ADD COLUMN follows INTEGER;

ALTER TABLE site_rows ADD COLUMN stack TEXT;
