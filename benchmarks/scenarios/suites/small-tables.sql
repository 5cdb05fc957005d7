-- :tables tables of 1,000 rows.
select format($$create table table_%1$s as
  select id, 'name ' || id as name, id * 0.25 as amount, date '2022-01-01' + id as day from generate_series(1, 1000) as id;
  alter table table_%1$s add primary key (id)$$, number)
from generate_series(1, :tables) as number \gexec
