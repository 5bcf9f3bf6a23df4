-- The settings among which a sweep chooses, and their values.

SELECT name, list FROM sweep_axes WHERE sweep_id = :sweep AND role = 'choice' ORDER BY position;
