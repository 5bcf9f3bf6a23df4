-- The source files that were stored with the run.

SELECT file, text, missing FROM source_files WHERE run_id = :run;
