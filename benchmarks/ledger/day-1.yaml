name: benchmark_ledger
load:
  source: {connection: db, table: ledger_1}
  target: {connection: db, table: history}
