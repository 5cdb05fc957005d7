-- The changes and the status of a run that is a repair, as JSON.
alter table run add column repair text;

-- The script that reverses a repair, in segments that are numbered from 0.
create table reverse_script_segment (
  run_id text not null references run on delete cascade,
  number integer not null,
  -- Compressed with LZ4.
  script bytea not null,
  primary key (run_id, number)
);

alter table reverse_script_segment alter script set storage external;

-- A hash of the variables of a stored job's comparison, which selects its baseline run. Null in
-- earlier runs, whose identity hashes also omit the values.
alter table run add column variables_hash text;

-- A paused job has no due_at.
alter table job add column paused boolean not null default false;

-- Counts the saves and renames of a job.
alter table job add column version bigint not null default 1;
