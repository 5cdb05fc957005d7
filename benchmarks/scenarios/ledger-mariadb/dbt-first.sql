-- The table that a first dbt snapshot leaves. Without the indexes, MariaDB's joins would take days.
create table dbt_history as
select ledger_1.*, md5(concat(id, '|2022-01-01')) as dbt_scd_id, cast('2022-01-01' as datetime) as dbt_updated_at,
  cast('2022-01-01' as datetime) as dbt_valid_from, cast(null as datetime) as dbt_valid_to
from ledger_1;

alter table dbt_history add index (id), add index (dbt_scd_id);
