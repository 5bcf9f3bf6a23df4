-- What the trace levels 'tiles' and 'instructions' add.

CREATE TABLE blocks (
    run_id         INTEGER NOT NULL,
    block          INTEGER NOT NULL,
    core           INTEGER NOT NULL,
    dispatch_cycle INTEGER NOT NULL,
    start_cycle    INTEGER NOT NULL,
    end_cycle      INTEGER NOT NULL,
    bytes          INTEGER NOT NULL, -- to and from GM, but for the tiling-data load
    idle           INTEGER NOT NULL, -- 1 if it did nothing beyond that load and scalar arithmetic
    PRIMARY KEY (run_id, block)
) WITHOUT ROWID;

-- A row for each tile of work. The tiling-data load belongs to none.
CREATE TABLE tiles (
    run_id        INTEGER NOT NULL,
    core          INTEGER NOT NULL,
    block         INTEGER NOT NULL,
    tile          INTEGER NOT NULL, -- from 0 in each block
    start_cycle   INTEGER NOT NULL, -- of its first work
    end_cycle     INTEGER NOT NULL, -- of its last
    scalar_cycles INTEGER NOT NULL, -- for which each pipe was busy with it
    vector_cycles INTEGER NOT NULL,
    mte2_cycles   INTEGER NOT NULL,
    mte3_cycles   INTEGER NOT NULL,
    bytes_in      INTEGER NOT NULL, -- from GM
    bytes_out     INTEGER NOT NULL, -- to GM
    PRIMARY KEY (run_id, core, block, tile)
) WITHOUT ROWID;
