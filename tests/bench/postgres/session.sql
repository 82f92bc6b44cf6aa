-- Runs before each load.
SET work_mem = '256MB';
SET maintenance_work_mem = '256MB';
SET jit = off;
