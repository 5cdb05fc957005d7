-- The SQL of a dbt snapshot with the `check` strategy and hard deletes: three joins into a
-- staging table, then an update and an insert.
begin;

create temporary table changes as
with source as (
  select ledger_2.*, md5(id || '|2022-01-02') as dbt_scd_id from ledger_2
),
current_rows as (
  select * from dbt_history where dbt_valid_to is null
)
select 'insert' as dbt_change, s.*
from source s left join current_rows c using (id)
where c.id is null
  or (s.account, s.cost_center, s.posted_on, s.amount, s.currency, s.status, s.memo, s.created_at)
    is distinct from (c.account, c.cost_center, c.posted_on, c.amount, c.currency, c.status, c.memo, c.created_at)
union all
select 'update', s.id, s.account, s.cost_center, s.posted_on, s.amount, s.currency, s.status, s.memo, s.created_at, c.dbt_scd_id
from source s join current_rows c using (id)
where (s.account, s.cost_center, s.posted_on, s.amount, s.currency, s.status, s.memo, s.created_at)
    is distinct from (c.account, c.cost_center, c.posted_on, c.amount, c.currency, c.status, c.memo, c.created_at)
union all
select 'delete', s.id, s.account, s.cost_center, s.posted_on, s.amount, s.currency, s.status, s.memo, s.created_at, c.dbt_scd_id
from current_rows c left join source s using (id)
where s.id is null;

update dbt_history h set dbt_valid_to = '2022-01-02'
from changes c
where c.dbt_scd_id = h.dbt_scd_id and c.dbt_change in ('update', 'delete') and h.dbt_valid_to is null;

insert into dbt_history
select id, account, cost_center, posted_on, amount, currency, status, memo, created_at,
  dbt_scd_id, '2022-01-02', '2022-01-02', null
from changes where dbt_change = 'insert';

commit;
