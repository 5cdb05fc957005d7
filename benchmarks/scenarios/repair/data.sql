-- A million rows, and a copy that needs 50,000 updates, 25,000 inserts and 25,000 deletes.

create table original (
  id bigint primary key,
  customer text not null,
  ordered_at timestamp not null,
  amount numeric(12, 2) not null,
  status text not null,
  note text
);

insert into original
select n, 'Customer ' || n % 5000, timestamp '2022-01-01' + n * interval '10 seconds',
       n * 7919::bigint % 250000 / 100.0, (array['open', 'paid', 'shipped'])[n % 3 + 1],
       case when n % 7 = 0 then md5(n::text) end
from generate_series(1, 1000000) as n;

create table damaged (like original including all);
insert into damaged select * from original where id % 40 <> 1;
update damaged set amount = amount + 1, status = 'void' where id % 20 = 0;
insert into damaged select id + 1000000, customer, ordered_at, amount, status, note from original where id <= 25000;
