-- Every stored run, oldest first.

SELECT id, sweep_id, op, variant, chip, dtype, shape, status, cycles,
       round(time_us, 3) AS time_us, trace, command
FROM runs
ORDER BY id;
