create table history as
select *, row_number() over () as version_id, md5(id::text) collate "C" as key_hash,
  md5(concat_ws('~', account, cost_center, posted_on, amount, currency, status, memo, created_at)) as row_hash,
  timestamptz '2022-01-01' as valid_from, null::timestamptz as valid_to, true as is_current, 'I' as change_type
from ledger_1;

alter table history add primary key (version_id);
create unique index on history (key_hash) where is_current;
create index on history (key_hash);
create index on history (id);
analyze history;
