-- The original and its copy with 100 differences, each in several schemas and key types: a_NAME and b_NAME.
\ir ../../sales/original.sql

create procedure reshape(name text, columns text, key text, condition text default 'true') language plpgsql as $$
declare
  side text[];
begin
  foreach side slice 1 in array array[['a_' || name, 'original'], ['b_' || name, 'scattered']] loop
    execute format('create table %I as select %s from %I where %s', side[1], columns, side[2], condition);
    if key is not null then
      execute format('alter table %I add primary key (%s)', side[1], key);
    end if;
  end loop;
end $$;

\set rest 'customer_id, status, amount, discount, quantity, is_paid, ordered_on, shipped_at, note'
\set tenth 'id % 10 = 0 or id in (select id from planted)'

call reshape('integer', '*', 'id');
call reshape('uuid', 'md5(id::text)::uuid as id, ' || :'rest', 'id');
call reshape('text', $$'SO-' || lpad(id::text, 10, '0') as id, $$ || :'rest', 'id');
call reshape('composite', $$'C' || id % 12 as company, id / 5 as document, id % 5 as item, $$ || :'rest', 'company, document, item');
call reshape('sparse', 'id * 1000003 as id, ' || :'rest', 'id');
call reshape('skewed', 'case when id % 100 = 0 then id * id * 1000 + 1000000000 else id end as id, ' || :'rest', 'id');
call reshape('unindexed', '*', null);
call reshape('long_text', $$*, repeat(md5(id::text), 40) as body$$, 'id', :'tenth');
select string_agg((array['customer_id', 'status', 'quantity * 0.25', 'ordered_on', 'shipped_at'])[n % 5 + 1] || ' as extra_' || n, ', ') as extras
from generate_series(1, 190) as n \gset
call reshape('wide', '*, ' || :'extras', 'id', :'tenth');

-- A copy that stores its rows in another order.
create table b_uuid_reordered as select * from b_uuid order by id;
alter table b_uuid_reordered add primary key (id);

create view a_view as select * from a_integer;
create view b_view as select * from b_integer;

create table b_all_different as select * from original;
update b_all_different set quantity = -quantity;
alter table b_all_different add primary key (id);
cluster b_all_different using b_all_different_pkey;
