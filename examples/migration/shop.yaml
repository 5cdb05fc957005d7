# One suite compares every table and its structure. The new system stores e-mail addresses in upper
# case, which a rule allows.
name: shop_migration
suite:
  source: {connection: demo, schema: legacy}
  target: {connection: demo, schema: shop}
  structure: true
  tables:
    customer: {rules: {email: {ignore_case: true}}}
