-- Two runs, small enough to check by eye. The clock is 1000 MHz, so a cycle is a nanosecond.
-- Pipes: S 0, V 1, MTE2 2, MTE3 3. Causes: flag 0, drain 5.

INSERT INTO runs (id, op, variant, chip, dtype, shape, status, cycles, time_us, command, bottleneck,
                  verified, finished, end_cycle, sampled, timing_only, trace, arch, clock_mhz,
                  block_count, tile_count, instruction_count, tiling_key, workspace_bytes,
                  ub_touched_bytes, ub_allocated_bytes, ub_available_bytes, version)
VALUES (1, 'add', 'plain', 'Old', 'int8', '64', 'ok', 2000, 2.0, 'first', NULL,
        1, 1, 2000, 0, 0, 'none', 2201, 1000, 1, 3, 12, 0, 0, 3000, 3000, 10000, '0'),
       (2, 'add', 'plain', 'New', 'int8', '64', 'fault', 1000, 1.0, 'second', 'Bound by MTE2.',
        0, 1, 1000, 0, 0, 'instructions', 3510, 1000, 2, 3, 12, 0, 0, 3000, 3000, 10000, '0');

INSERT INTO settings VALUES (1, 'tile', 32, 0, 0), (1, 'buffers', 2, 0, 1),
                            (2, 'tile', 16, 1, 0), (2, 'buffers', 2, 0, 1);
INSERT INTO chip_parameters VALUES (1, 'l2_gbps', 90, 'assumed'), (1, 'hbm_gbps', 10, 'assumed'),
                                   (2, 'l2_gbps', 90, 'assumed'), (2, 'hbm_gbps', 10, 'assumed');
INSERT INTO memory VALUES (1, 2500, 2000, 0, 2500, 0, 0, 0), (2, 2500, 2000, 500, 2000, 1000, 0, 0);
INSERT INTO cores VALUES (1, 0, 1, 0, 1800), (2, 0, 1, 0, 800), (2, 1, 1, 0, 400);
INSERT INTO buffers VALUES (2, 0, 'in', 0, 1000, 0, 'k.c:1'), (2, 1, 'out', 1000, 2000, 0, 'k.c:2');
INSERT INTO faults VALUES
    (2, 'error', 'race', NULL, 0, 0, 1, 'V', 460, 1000, 'k.c:13', 'a race', 2, 'UB', 'k.c:14', 0,
     'k.c:40', NULL, 0, NULL),
    (2, 'warning', 'gm_out_of_range', NULL, 1, 1, 0, 'MTE2', 160, 64, 'k.c:10', 'past x', 1, 'GM',
     NULL, 1, NULL, NULL, 0, NULL);

-- run, core, pipe, busy, waiting, bytes, conflicts
INSERT INTO pipe_rows VALUES
    (1, 0, 0, 240, 0, 0, 0), (1, 0, 1, 600, 0, 0, 0), (1, 0, 2, 730, 0, 2500, 0),
    (1, 0, 3, 230, 0, 2000, 0),
    (2, 0, 0, 100, 700, 0, 0), (2, 0, 1, 300, 240, 0, 60), (2, 0, 2, 340, 0, 2000, 0),
    (2, 0, 3, 230, 500, 2000, 0),
    (2, 1, 0, 20, 380, 0, 0), (2, 1, 1, 0, 0, 0, 0), (2, 1, 2, 390, 0, 500, 0), (2, 1, 3, 0, 0, 0, 0);

INSERT INTO blocks VALUES (2, 0, 0, 0, 100, 900, 4000, 0), (2, 1, 1, 50, 150, 550, 500, 0);
INSERT INTO tiles VALUES (2, 0, 0, 0, 110, 420, 40, 100, 200, 0, 1000, 0),
                         (2, 0, 0, 1, 150, 900, 60, 200, 140, 230, 1000, 2000),
                         (2, 1, 1, 0, 160, 550, 20, 0, 390, 0, 500, 0);

INSERT INTO site_rows (run_id, id, name, source, is_sync) VALUES
    (2, 0, 'copy_in', 'k.c:10', 0), (2, 1, 'set_flag', 'k.c:11', 1), (2, 2, 'wait_flag', 'k.c:12', 1),
    (2, 3, 'add', 'k.c:13', 0), (2, 4, 'copy_out', 'k.c:14', 0), (2, 5, NULL, 'k.c:12', 0),
    (2, 6, NULL, NULL, 0);

-- run, core, pipe, number, block, tile, site, start, cycles, bytes, conflicts
INSERT INTO instruction_rows VALUES
    (2, 0, 2, 0, 0, 0, 0, 110, 200, 1000, 0), -- two copies in, which overlap
    (2, 0, 2, 1, 0, 0, 1, 150, 160, 0, 0),
    (2, 0, 2, 2, 0, 1, 0, 150, 300, 1000, 0),
    (2, 0, 2, 3, 0, 1, 1, 190, 260, 0, 0),
    (2, 0, 1, 4, 0, 0, 2, 320, 0, 0, 0),      -- an add after each
    (2, 0, 1, 5, 0, 0, 3, 320, 100, 1000, 20),
    (2, 0, 1, 6, 0, 1, 2, 460, 0, 0, 0),
    (2, 0, 1, 7, 0, 1, 3, 460, 200, 1000, 40),
    (2, 0, 1, 8, 0, 1, 1, 660, 0, 0, 0),
    (2, 0, 3, 9, 0, 1, 2, 670, 0, 0, 0),      -- one copy out
    (2, 0, 3, 10, 0, 1, 4, 670, 230, 2000, 0),
    (2, 1, 2, 0, 1, 0, 0, 160, 390, 500, 0);

-- run, core, pipe, number; the core, pipe and number that it came after; gap, issuing and signals
INSERT INTO release_rows VALUES
    (2, 0, 2, 0, 0, 0, -1, 110, 10, 0),
    (2, 0, 2, 2, 0, 2, 0, 0, 0, 0),
    (2, 0, 1, 5, 0, 2, 0, 10, 0, 10),
    (2, 0, 1, 7, 0, 2, 2, 10, 0, 10),
    (2, 0, 3, 10, 0, 1, 7, 10, 0, 10),
    (2, 0, -1, 0, 0, 3, 10, 0, 0, 0),
    (2, 1, 2, 0, 0, 0, -1, 160, 10, 0),
    (2, 1, -1, 1, 1, 2, 0, 0, 0, 0);

-- run, core, pipe, end, number, cycles, block, tile, site, cause, and the core, pipe and number awaited
INSERT INTO wait_rows VALUES
    (2, 0, 1, 320, 4, 200, 0, 0, 5, 0, 0, 2, 0),
    (2, 0, 1, 460, 6, 40, 0, 1, 5, 0, 0, 2, 2),
    (2, 0, 3, 670, 9, 500, 0, 1, 5, 0, 0, 1, 7),
    (2, 0, 0, 900, -1, 700, 0, -1, 6, 5, 0, 3, 10),
    (2, 1, 0, 550, -1, 380, 1, -1, 6, 5, 1, 2, 0);
