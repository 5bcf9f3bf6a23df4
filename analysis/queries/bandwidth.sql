-- The traffic on each path over the whole run, against what the chip can carry.

WITH chip AS (SELECT name, value FROM chip_parameters WHERE run_id = :run),
     totals AS (SELECT * FROM memory WHERE run_id = :run),
     paths (path, bytes, peak_parameter) AS (
         SELECT 'GM reads', read_bytes, NULL FROM totals
         UNION ALL SELECT 'GM reads that hit L2', l2_hit_bytes, NULL FROM totals
         UNION ALL SELECT 'GM writes', write_bytes, NULL FROM totals
         UNION ALL SELECT 'L2', read_bytes + write_bytes, 'l2_gbps' FROM totals
         UNION ALL SELECT 'HBM reads', hbm_read_bytes, NULL FROM totals
         UNION ALL SELECT 'HBM writes', hbm_write_bytes, NULL FROM totals
         UNION ALL SELECT 'HBM', hbm_read_bytes + hbm_write_bytes, 'hbm_gbps' FROM totals)
SELECT path, bytes,
       round(bytes / (1000 * time_us), 1) AS gbps, -- NULL if the run did not finish
       value AS peak_gbps,
       round(100 * bytes / (1000 * time_us) / value, 1) AS peak_pct
FROM paths
CROSS JOIN runs ON id = :run
LEFT JOIN chip ON name = peak_parameter;
