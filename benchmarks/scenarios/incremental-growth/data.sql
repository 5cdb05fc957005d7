-- Two equal tables of two columns.
create table original as select id, (id % 50 + 1)::smallint quantity from generate_series(1, :rows) id;
create table replica as table original;
alter table original add primary key (id);
alter table replica add primary key (id);
