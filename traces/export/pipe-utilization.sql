-- The rows of PipeUtilization.csv, one a core. Over the whole run they are the stored totals. Over
-- part of it they are worked out from the trace, and a DMA's bytes are shared out over its length.
-- msopprof's GB is 1024^3 bytes.

WITH chosen (core) AS (SELECT value FROM json_each(:cores)),
active (core, cycles) AS (
    SELECT core, active_cycles FROM cores WHERE :whole_time AND run_id = :run AND core IN chosen
    UNION ALL
    SELECT core, sum(max(min(end_cycle, :to) - max(start_cycle, :from), 0))
    FROM blocks
    WHERE NOT :whole_time AND run_id = :run AND core IN chosen
    GROUP BY core),
clipped AS (
    SELECT core, pipe, max(start_cycle, :from) AS since, min(end_cycle, :to) AS until,
           1.0 * bytes / (end_cycle - start_cycle) AS rate,
           max(end_cycle) OVER (PARTITION BY core, pipe ORDER BY number
                                ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS busy_until
    FROM instructions
    WHERE NOT :whole_time AND run_id = :run AND core IN chosen AND pipe <> 'S' AND NOT is_sync
      AND start_cycle < :to AND end_cycle > :from),
busy (core, pipe, cycles, bytes) AS (
    SELECT core, pipe, busy_cycles, bytes FROM pipes WHERE :whole_time AND run_id = :run
    UNION ALL
    SELECT core, pipe, sum(max(until - max(since, coalesce(busy_until, 0)), 0)),
           sum(rate * (until - since))
    FROM clipped
    GROUP BY core, pipe
    UNION ALL -- the scalar pipe is busy whenever it is not waiting
    SELECT core, 'S', cycles - (SELECT total(max(min(end_cycle, :to) - max(start_cycle, :from), 0))
                                FROM waits w
                                WHERE run_id = :run AND w.core = active.core AND pipe = 'S'), 0
    FROM active
    WHERE NOT :whole_time),
totals AS (
    SELECT core, active.cycles,
           total(busy.cycles) FILTER (WHERE pipe = 'S') AS s,
           total(busy.cycles) FILTER (WHERE pipe = 'V') AS v,
           total(busy.cycles) FILTER (WHERE pipe = 'MTE2') AS mte2,
           total(busy.cycles) FILTER (WHERE pipe = 'MTE3') AS mte3,
           total(bytes) FILTER (WHERE pipe = 'MTE2') AS mte2_bytes,
           total(bytes) FILTER (WHERE pipe = 'MTE3') AS mte3_bytes
    FROM active LEFT JOIN busy USING (core)
    GROUP BY core)
SELECT core AS block_id,
       'vector0' AS sub_block_id,
       1.0 * cycles / :mhz AS "aiv_time(us)",
       cycles AS aiv_total_cycles,
       v / :mhz AS "aiv_vec_time(us)",
       v / cycles AS aiv_vec_ratio,
       s / :mhz AS "aiv_scalar_time(us)",
       s / cycles AS aiv_scalar_ratio,
       mte2 / :mhz AS "aiv_mte2_time(us)",
       mte2 / cycles AS aiv_mte2_ratio,
       mte2_bytes * :mhz * 1e6 / (mte2 * (1 << 30)) AS "aiv_mte2_active_bw(GB/s)",
       mte3 / :mhz AS "aiv_mte3_time(us)",
       mte3 / cycles AS aiv_mte3_ratio,
       mte3_bytes * :mhz * 1e6 / (mte3 * (1 << 30)) AS "aiv_mte3_active_bw(GB/s)"
FROM totals
ORDER BY core;
