-- The text of the source files that a run's instructions and faults name.

-- Each text is kept once, however many runs and names it has.
CREATE TABLE source_text_rows (
    hash INTEGER PRIMARY KEY,
    text TEXT NOT NULL
);

CREATE TABLE source_file_rows (
    run_id  INTEGER NOT NULL,
    file    TEXT NOT NULL,
    hash    INTEGER,
    missing TEXT,
    PRIMARY KEY (run_id, file)
) WITHOUT ROWID;

CREATE VIEW source_files AS
SELECT run_id,
       file,   -- as in a `source`, before the colon
       text,   -- NULL if it was not kept
       missing -- and then, why not
FROM source_file_rows LEFT JOIN source_text_rows USING (hash);
