-- The runs that `aivsim cases` made, under the names by which a later one finds its baseline.
CREATE TABLE cases (
    run_id  INTEGER PRIMARY KEY,
    name    TEXT NOT NULL,
    source  TEXT NOT NULL, -- 'file:line'
    problem TEXT NOT NULL  -- 'int8 6 diagonal=20'
);

CREATE INDEX case_names ON cases (name);
