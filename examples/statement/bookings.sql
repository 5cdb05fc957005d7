-- The ledger has the month's bookings. The bank's statement is a file with a title line, semicolons,
-- decimal commas and day-first dates.

create table bookings (
  reference integer primary key,
  booked_on date not null,
  payee text not null,
  amount numeric(12, 2) not null
);

insert into bookings values
  (7001, '2022-06-01', 'Nordic Tools', -1250.00),
  (7002, '2022-06-08', 'Harbour Freight; Rotterdam', -318.40),
  (7003, '2022-06-15', 'Alpine Pumps', 12400.50),
  (7004, '2022-06-21', 'City Utilities', -89.90);
