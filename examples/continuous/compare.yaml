# After its first run, this job reads only the keys that the database's log lists.
name: accounts
compare:
  source: {connection: demo, table: account}
  target: {connection: demo, table: account_copy}
  incremental: true
