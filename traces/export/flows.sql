-- An arrow for each wait of a core, from the work awaited to the next work of the pipe that waited,
-- if both are shown. Each end lies inside its slice, which is how viewers find the slice.
-- An id is a number, since Perfetto reads text as hexadecimal; a chip has at most 1024 cores.

WITH vendor (pipe, name) AS (VALUES (0, 'SCALAR'), (1, 'VECTOR'), (2, 'MTE2'), (3, 'MTE3')),
arrows AS (
    SELECT w.number * 1024 + :core + 1 AS id,
           (SELECT name FROM vendor WHERE pipe = a.pipe) || 'To'
               || (SELECT name FROM vendor WHERE pipe = b.pipe) AS category,
           track_of(a.pipe, a.number) AS from_track,
           track_of(b.pipe, b.number) AS to_track,
           max((a.start_cycle + a.cycles) * 1000 / :mhz - 1, a.start_cycle * 1000 / :mhz) AS from_ns,
           b.start_cycle * 1000 / :mhz + (b.cycles * 1000 / :mhz > 1) AS to_ns
    FROM wait_rows w
    CROSS JOIN instruction_rows a
            ON (a.run_id, a.core, a.pipe, a.number) = (:run, :core, awaited_pipe, awaited_number)
    CROSS JOIN instruction_rows b
            ON (b.run_id, b.core, b.pipe) = (:run, :core, w.pipe)
           AND b.number = (SELECT number
                           FROM instruction_rows i
                           CROSS JOIN site_rows s ON s.run_id = :run AND s.id = i.site
                           WHERE (i.run_id, i.core, i.pipe) = (:run, :core, w.pipe)
                             AND number > w.number AND i.cycles > 0 AND NOT is_sync
                           ORDER BY number LIMIT 1)
    WHERE w.run_id = :run AND w.core = :core AND awaited_core = :core AND awaited_pipe <> w.pipe
      AND cause IN (SELECT id FROM cause_names WHERE name IN ('flag', 'lock')))
SELECT json_object('ph', 's', 'name', 'flow', 'cat', category, 'id', id, 'pid', :core + 1,
                   'tid', from_track, 'ts', from_ns / 1e3),
       json_object('ph', 't', 'name', 'flow', 'cat', category, 'id', id, 'pid', :core + 1,
                   'tid', to_track, 'ts', to_ns / 1e3)
FROM arrows
WHERE from_track AND to_track;
