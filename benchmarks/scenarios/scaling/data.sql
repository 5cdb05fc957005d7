-- A table with a random UUID key.
\ir ../../sales/original.sql

create table by_uuid as
select md5(id::text)::uuid as id, id as line, customer_id, status, amount, discount, quantity, is_paid, ordered_on, note
from original;
alter table by_uuid add primary key (id);
drop table original, scattered;
