-- A table of :rows payments, and a view of it in which 100 rows differ.

create table payments (
  id bigint primary key,
  account integer not null,
  status varchar(12) not null,
  amount numeric(12, 2) not null,
  is_paid boolean not null,
  due_on date not null,
  booked_at timestamp,
  note text
);

insert into payments
select
  id,
  id * 7919 % 1000,
  (array['open', 'approved', 'sent', 'settled', 'returned'])[id % 5 + 1],
  id * 104729 % 10000000 * 0.01,
  id % 4 <> 0,
  date '2018-01-01' + (id % 1600)::integer,
  case when id % 10 <> 0 then timestamp '2018-01-02' + id * interval '13 seconds' end,
  case when id % 4 <> 1 then 'Invoice ' || left(md5(id::text), 12) || ', part ' || id % 7 end
from generate_series(1, :rows::bigint) as id;

create view planted as
select n * (:rows / 100) as id from generate_series(1, 100) as n;

create view edited as
select id, account, status, amount + case when id in (table planted) then 0.01 else 0 end as amount,
  is_paid, due_on, booked_at, note
from payments;

create table totals as select account, sum(amount) as amount, count(*) as payments from payments group by account;
