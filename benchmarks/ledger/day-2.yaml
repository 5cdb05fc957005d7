name: benchmark_ledger
load:
  source: {connection: db, table: ledger_2}
  target: {connection: db, table: history}
