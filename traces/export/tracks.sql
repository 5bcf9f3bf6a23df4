-- Names and orders the tracks of one pipe, as the vendor's simulator does.

WITH RECURSIVE lanes (lane) AS (SELECT 0 UNION ALL SELECT lane + 1 FROM lanes LIMIT :lanes),
vendor (pipe, name, position) AS (
    VALUES (0, 'SCALAR', 1), (1, 'VECTOR', 7), (2, 'MTE2', 6), (3, 'MTE3', 8))
SELECT json_object('ph', 'M', 'name', 'thread_name', 'pid', :core + 1, 'tid', :first_track + lane,
                   'args', json_object('name', name || iif(lane > 0, '_' || (lane + 1), ''))),
       json_object('ph', 'M', 'name', 'thread_sort_index', 'pid', :core + 1,
                   'tid', :first_track + lane,
                   'args', json_object('sort_index', position * 10000 + lane))
FROM lanes JOIN vendor ON pipe = :pipe;
