-- One transaction of pgbench, which keeps the two tables equal.
\set id random(1, :rows)
with changed as (update original set amount = amount + 1 where id = :id returning id)
update replica set amount = amount + 1 where id in (select id from changed);
