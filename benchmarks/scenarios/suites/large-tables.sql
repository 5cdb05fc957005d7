-- Two tables of :rows rows, with the ten mixed columns of the other scenarios.
\ir ../../sales/original.sql
alter table original rename to large_1;
alter table scattered rename to large_2;
drop table planted;
