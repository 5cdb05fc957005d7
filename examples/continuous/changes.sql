-- Fifty balances change, and the copy misses one of them.

update account set balance = balance + 10 where id % 1000 = 0;
update account_copy set balance = balance + 10 where id % 1000 = 0 and id <> 7000;
