-- The row of OpBasicInfo.csv.

SELECT op AS "Op Name",
       'vector' AS "Op Type",
       iif(finished, 1.0 * (:to - :from) / :mhz, NULL) AS "Task Duration(us)",
       block_count AS "Block Dim",
       :mhz AS "Current Freq",
       :mhz AS "Rated Freq"
FROM runs
WHERE id = :run;
