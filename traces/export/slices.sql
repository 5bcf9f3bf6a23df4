-- A slice for each instruction of one pipe, and with :everything for each wait. Viewers count whole
-- nanoseconds, so both ends are cut to those, and slices that only touch cannot come to overlap.

SELECT json_object('ph', 'X', 'name', name, 'pid', :core + 1,
                   'tid', track(:pipe, number, start_cycle, end_cycle),
                   'ts', start_cycle * 1000 / :mhz / 1e3,
                   'dur', (end_cycle * 1000 / :mhz - start_cycle * 1000 / :mhz) / 1e3,
                   'args', json_object(
                       'code', coalesce(source, ''),
                       'detail', printf('block:%d,%scycles:%d,', block,
                                        iif(tile < 0, '', 'tile:' || tile || ','),
                                        end_cycle - start_cycle),
                       'process_bytes', CAST(bytes AS TEXT)))
FROM (SELECT name, number, start_cycle, start_cycle + cycles AS end_cycle, source, block, tile, bytes
      FROM instruction_rows i CROSS JOIN site_rows s ON s.run_id = :run AND s.id = site
      WHERE i.run_id = :run AND core = :core AND pipe = :pipe
        AND (:everything OR (cycles > 0 AND NOT is_sync))
        AND start_cycle <= :to AND start_cycle + cycles >= :from
      UNION ALL
      SELECT 'waiting: ' || c.name, -1, end_cycle - cycles, end_cycle, source, block, tile, 0
      FROM wait_rows w CROSS JOIN site_rows s ON s.run_id = :run AND s.id = site
      CROSS JOIN cause_names c ON c.id = cause
      WHERE :everything AND w.run_id = :run AND core = :core AND pipe = :pipe
        AND cycles > 0 AND end_cycle - cycles <= :to AND end_cycle >= :from
      ORDER BY start_cycle, end_cycle, number
      LIMIT -1); -- keeps SQLite from dropping the order, on which track() depends
