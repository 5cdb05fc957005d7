name: totals
compare:
  source:
    connection: exports
    table: edited.csv
    columns: {account: account, amount: sum(amount), payments: count(*)}
  target: {connection: db, table: totals}
  keys: [account]
