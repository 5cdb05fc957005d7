# The job states nothing about the file: its layout and formats are inferred.
name: statement
compare:
  source: {connection: statements, table: june.csv}
  target: {connection: demo, table: bookings}
  keys: [reference]
