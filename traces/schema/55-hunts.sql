-- Hunts. Each round is stored whole, and with it all that the search has learnt, so that the same
-- command goes on from there. Only a finding has a run. `merge` takes those runs, and none of this.

CREATE TABLE hunts (
    id       INTEGER PRIMARY KEY,
    identity INTEGER NOT NULL UNIQUE, -- of the operator, the starts, the options and the seed
    op       TEXT NOT NULL,
    command  TEXT,
    rounds   INTEGER NOT NULL DEFAULT 0,
    tilings  INTEGER NOT NULL DEFAULT 0, -- problems that were put to the host code
    refusals INTEGER NOT NULL DEFAULT 0, -- those of them that it did not take
    debt     INTEGER NOT NULL DEFAULT 0  -- instructions that large problems ran beyond their share
);

-- Each way in which host code crashed or spun, with the first problem on which it did.
CREATE TABLE hunt_host_crashes (
    hunt_id INTEGER NOT NULL,
    message TEXT NOT NULL,
    command TEXT NOT NULL,
    PRIMARY KEY (hunt_id, message)
) WITHOUT ROWID;

-- The problems that were run, but for those that only served to shrink a finding.
CREATE TABLE hunt_trials (
    hunt_id    INTEGER NOT NULL,
    trial      INTEGER NOT NULL, -- from 1
    options    TEXT NOT NULL,    -- as `aivsim run` takes them
    tiling_key INTEGER NOT NULL,
    -- 'verified' or 'clean'; 'imprecise' for an output that is only a little off; 'failed';
    -- 'invalid' if the golden does not take the problem; 'refused' if there was no kernel
    status     TEXT NOT NULL,
    reason     TEXT,
    time_us    REAL,
    genes      TEXT,             -- of one that showed something new, and so is varied further
    PRIMARY KEY (hunt_id, trial)
) WITHOUT ROWID;

CREATE TABLE hunt_findings (
    hunt_id    INTEGER NOT NULL,
    identity   INTEGER NOT NULL, -- of its kind and lines, or for a wrong output its tiling key
    trial      INTEGER NOT NULL, -- that first showed it
    severity   TEXT NOT NULL,
    kind       TEXT NOT NULL,    -- a fault's, or 'wrong_output'
    source     TEXT,             -- 'file:line'
    related    TEXT,             -- as faults.related_source
    message    TEXT NOT NULL,
    command    TEXT NOT NULL,    -- that repeats it, on the smallest problem found
    tiling_key INTEGER NOT NULL,
    traced_run INTEGER NOT NULL, -- runs.id of that problem
    PRIMARY KEY (hunt_id, identity)
) WITHOUT ROWID;

-- The lines that call the API, or lead to such a call, in the kernels that were compiled.
CREATE TABLE hunt_lines (
    hunt_id INTEGER NOT NULL,
    file    TEXT NOT NULL,
    line    INTEGER NOT NULL,
    reached INTEGER NOT NULL,
    PRIMARY KEY (hunt_id, file, line)
) WITHOUT ROWID;

-- Hashes of the problems, tiling shapes and kernel branches that have been seen.
CREATE TABLE hunt_trait_rows (
    hunt_id INTEGER NOT NULL,
    trait   INTEGER NOT NULL,
    PRIMARY KEY (hunt_id, trait)
) WITHOUT ROWID;
