-- A run keeps its random `uid` in every database that it is merged into, and so is added only once.
CREATE TABLE run_uid_rows (
    id  INTEGER PRIMARY KEY, -- runs.id
    uid BLOB NOT NULL UNIQUE
);

CREATE TRIGGER run_gets_uid AFTER INSERT ON runs BEGIN
    INSERT OR REPLACE INTO run_uid_rows VALUES (new.id, randomblob(16));
END;
