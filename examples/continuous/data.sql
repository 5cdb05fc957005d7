-- 50,000 accounts, and a copy that is kept by replication.

create table account (id integer primary key, balance numeric(12, 2) not null);
insert into account select id, id * 7919 % 250000 / 100.0 from generate_series(1, 50000) as id;

create table account_copy (like account including all);
insert into account_copy select * from account;

analyze account, account_copy;
