create table history (version_id bigint not null auto_increment primary key) collate utf8mb4_nopad_bin as
select ledger_1.*, md5(id) as key_hash,
  md5(concat_ws('~', account, cost_center, posted_on, amount, currency, status, memo, created_at)) as row_hash,
  cast('2022-01-01' as datetime(6)) as valid_from, cast(null as datetime(6)) as valid_to, true as is_current,
  'I' as change_type, nullif(true, false) as tieout_current
from ledger_1;

alter table history add unique index (key_hash, tieout_current), add index (id);
