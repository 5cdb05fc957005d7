name: repair
compare:
  source: {connection: db, table: original}
  target: {connection: db, table: copy}
