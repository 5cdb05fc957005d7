drop table if exists history, dbt_history;
