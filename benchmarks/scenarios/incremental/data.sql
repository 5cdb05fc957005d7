-- `replica` starts as an identical copy of `original`.
\ir ../../sales/original.sql
drop table scattered;
create extension pgcmp;
call make_copy('replica', 0);
create table tiny as select * from original limit 1;
