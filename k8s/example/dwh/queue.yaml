- op: replace
  path: /spec/triggers/0/metadata/queueName
  value: '^tieout\.v\d+\.connection\.dwh(\.running)?$'
