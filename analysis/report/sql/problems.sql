-- Each problem of a sweep, with its verdict.

SELECT * FROM sweep_problems WHERE sweep_id = :sweep ORDER BY problem;
