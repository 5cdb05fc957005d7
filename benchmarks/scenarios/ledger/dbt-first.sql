-- The table that a first dbt snapshot leaves.
create table dbt_history as
select *, md5(id || '|2022-01-01') as dbt_scd_id, timestamp '2022-01-01' as dbt_updated_at,
  timestamp '2022-01-01' as dbt_valid_from, null::timestamp as dbt_valid_to
from ledger_1;
