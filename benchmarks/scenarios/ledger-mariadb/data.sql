create table ledger_1 (
  id bigint primary key,
  account varchar(20) not null,
  cost_center integer,
  posted_on date not null,
  amount numeric(14, 2) not null,
  currency char(3) not null,
  status varchar(10),
  memo varchar(60),
  created_at datetime not null
);

insert into ledger_1
select seq, concat('ACC-', seq * 7919 % 50000), seq % 400, date '2018-01-01' + interval seq % 1600 day,
  seq * 104729 % 10000000 * 0.01, elt(seq % 3 + 1, 'EUR', 'USD', 'GBP'), elt(seq % 3 + 1, 'open', 'posted', 'cleared'),
  concat('Entry ', left(md5(seq), seq % 20 + 6)), timestamp '2018-01-02 00:00:00' + interval seq * 13 second
from row_numbers;

create table ledger_2 like ledger_1;
insert into ledger_2
select id, account, cost_center, posted_on, amount + case when id % 100 = 0 then 1 else 0 end, currency, status, memo,
  created_at
from ledger_1;
analyze table ledger_1, ledger_2;
