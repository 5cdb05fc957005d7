-- The attempts that ended because their coordinator was stopped. They do not count as failures.
alter table run add column released_attempts integer not null default 0;

-- What a run's next attempt resumes from; deleted when the run ends. A checkpoint is one attempt's
-- segments of one name, numbered from 0. It is complete once it has a last segment.
create table checkpoint_segment (
  run_id  text not null references run on delete cascade,
  name    text not null,
  attempt integer not null,
  number  integer not null,
  is_last boolean not null,
  -- Length-prefixed chunks, compressed with LZ4.
  chunks  bytea not null,
  primary key (run_id, name, attempt, number)
);

alter table checkpoint_segment alter chunks set storage external;
