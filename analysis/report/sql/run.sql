-- What a run's page needs beyond the named queries, and the part of the run that it shows.

SELECT command, version, clock_mhz, finished, timing_only, sampled, end_cycle, ub_touched_bytes,
       :from AS from_cycle,
       :to AS to_cycle,
       :cores AS shown_cores,
       (SELECT count(*) FROM cores WHERE run_id = :run) AS cores,
       (SELECT value FROM chip_parameters WHERE run_id = :run AND name = 'cores') AS chip_cores,
       (SELECT json_group_array(name) FROM (SELECT name FROM pipe_names ORDER BY id)) AS pipes,
       (SELECT json_group_array(name) FROM (SELECT name FROM cause_names ORDER BY id)) AS causes
FROM runs
WHERE id = :run;
