set client_min_messages = warning;
drop table if exists history, dbt_history;
checkpoint;
