-- What to take away from a sweep: the command of each point, what to change in the source, and its
-- rules with the default.

CREATE TABLE sweep_command_rows (
    sweep_id INTEGER PRIMARY KEY,
    command  TEXT NOT NULL -- 'aivsim run', the target, and the options that are no axis
);

-- The command that repeats a point, choice 0 too. A sweep that was stored in format 1 has none.
CREATE VIEW sweep_commands AS
SELECT p.sweep_id,
       p.problem,
       p.choice,
       s.command || rtrim(' ' || q.options) || rtrim(' ' || c.options) ||
       -- A leader's time is that of its full run, in which every warp is timed.
       iif(timed.cycles <> checked.cycles, ' --every-warp', '') AS command
FROM sweep_point_rows p
JOIN sweep_command_rows s USING (sweep_id)
JOIN sweep_problem_rows q USING (sweep_id, problem)
JOIN sweep_choice_rows c USING (sweep_id, choice)
LEFT JOIN sweep_check_rows k USING (sweep_id, problem, choice)
LEFT JOIN runs timed ON timed.id = p.run_id
LEFT JOIN runs checked ON checked.id = k.run_id;

-- The lines of an operator folder that an axis stands for; one row with no line if none was found.
CREATE TABLE sweep_line_rows (
    sweep_id INTEGER NOT NULL,
    name     TEXT NOT NULL, -- as in sweep_axes
    position INTEGER NOT NULL,
    kind     TEXT NOT NULL, -- 'constant', 'cores', 'ub' or 'field'
    source   TEXT,          -- 'file:line'
    line     TEXT,
    pattern  TEXT,          -- of a constant: the line with char(1) in place of its value
    PRIMARY KEY (sweep_id, name, position)
) WITHOUT ROWID;

-- What to change in an operator folder, so that it makes a choice by itself.
CREATE VIEW sweep_changes AS
SELECT sweep_id, choice, name, value, source, line, new_line,
       coalesce(source || ': ', '') || CASE
           WHEN new_line NOTNULL THEN printf('change `%s` to `%s`', line, new_line)
           WHEN kind = 'constant' AND name GLOB 'D.*' THEN
               printf('compile with -D%s=%s', substr(name, 3), value)
           WHEN kind = 'constant' THEN printf('define %s as %s', substr(name, 7), value)
           WHEN kind = 'field' THEN
               printf('set the record''s %s to %s, and leave the other fields as they are', name, value)
           ELSE printf('take %s in place of the %s that %s', value,
                       iif(kind = 'cores', 'core count', 'UB size'),
                       iif(source IS NULL, 'the tiling reads', 'this line reads')) END AS advice
FROM (SELECT c.sweep_id, choice, l.name, j.value, kind, source, line,
             replace(pattern, char(1), j.value) AS new_line
      FROM sweep_choice_rows c, json_each(c.settings) j
      JOIN sweep_line_rows l ON l.sweep_id = c.sweep_id AND l.name = j.key
      WHERE j.value <> 'auto')
WHERE new_line IS NULL OR replace(new_line, ' ', '') <> replace(line, ' ', '');

-- sweep_rules with the operator's own tiling among them, as choice 0. It stands in for a choice
-- that leaves everything to the operator, and comes first of two that are equal.
CREATE VIEW sweep_standings AS
SELECT sweep_id,
       iif(everywhere, row_number() OVER by_mean, NULL) AS place, -- NULL unless clean on every problem
       choice,
       options,
       iif(everywhere, mean_slowdown_pct, NULL) AS mean_slowdown_pct, -- against each one's best point
       iif(everywhere, worst_slowdown_pct, NULL) AS worst_slowdown_pct,
       clean_problems,
       failed_problems
FROM sweep_choice_totals
WHERE choice = 0 OR options <> ''
WINDOW by_mean AS (PARTITION BY sweep_id, everywhere ORDER BY mean_slowdown_pct, worst_slowdown_pct,
                   choice > 0, ub_bytes, cores, choice);
