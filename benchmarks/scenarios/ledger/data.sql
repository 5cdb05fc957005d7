create table ledger_1 (
  id bigint primary key,
  account text not null,
  cost_center integer,
  posted_on date not null,
  amount numeric(14, 2) not null,
  currency char(3) not null,
  status varchar(10),
  memo text,
  created_at timestamp not null
);

insert into ledger_1
select id, 'ACC-' || id * 7919 % 50000, id % 400, date '2018-01-01' + (id % 1600)::integer,
  id * 104729 % 10000000 * 0.01, (array['EUR', 'USD', 'GBP'])[id % 3 + 1], (array['open', 'posted', 'cleared'])[id % 3 + 1],
  'Entry ' || left(md5(id::text), (id % 20)::integer + 6), timestamp '2018-01-02' + id * interval '13 seconds'
from generate_series(1, :rows::bigint) as id;

create table ledger_2 (like ledger_1 including all);
insert into ledger_2
select id, account, cost_center, posted_on, amount + case when id % 100 = 0 then 1 else 0 end, currency, status, memo,
  created_at
from ledger_1;
