-- What an incremental job carries from run to run. A job need not be stored to have a state.
create table incremental_state (
  job text primary key,
  -- Log positions, open keys and the numbers of the pages in use.
  head bytea not null,
  -- A stored job has had this name. Once none has, the state is dropped with its replication slots.
  is_stored boolean not null,
  verified_up_to timestamptz,
  open_differences bigint not null default 0,
  max_wal_bytes bigint not null default 0,
  retained_wal_bytes bigint not null default 0,
  -- When a coordinator next checks the replication slots.
  check_at timestamptz not null default now()
);

-- The row count of each source key. A page that no head refers to is free.
create table incremental_page (
  job text not null,
  number integer not null,
  content bytea not null,
  primary key (job, number)
);

alter table incremental_page alter content set storage external;
