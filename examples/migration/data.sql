-- A shop was migrated from the schema legacy to the schema shop. The migration lost a customer with
-- an order, rounded one total, and left a test order behind.

create schema legacy;
create schema shop;

create table legacy.customer (id serial primary key, name text not null, email text unique);
create table legacy.orders (
  id serial primary key,
  customer_id integer not null references legacy.customer,
  total numeric(9, 2) not null
);

create table shop.customer (id serial primary key, name text not null, email text unique);
create table shop.orders (
  id serial primary key,
  customer_id integer not null references shop.customer,
  total numeric(9, 2) not null
);

insert into legacy.customer (name, email)
select 'Customer ' || n, 'c' || n || '@example.com' from generate_series(1, 200) as n;
insert into legacy.orders (customer_id, total)
select least(n / 5 + 1, 199) + n / 1000, (n * 7919 % 25000 + 500) / 100.0
from generate_series(1, 1000) as n;

insert into shop.customer (name, email)
select name, upper(email) from legacy.customer where id < 200 order by id;
insert into shop.orders (customer_id, total)
select customer_id, total from legacy.orders where id < 1000 order by id;

update shop.orders set total = round(total) where id = 412;
insert into shop.orders values (0, 1, 0.01);

analyze legacy.customer, legacy.orders, shop.customer, shop.orders;
