apiVersion: apps/v1
kind: Deployment
metadata:
  name: tieout
spec:
  replicas: 2
  # A new release migrates the state database, and stores jobs that an older one cannot parse.
  strategy:
    type: Recreate
  template:
    spec:
      containers:
        - name: service
          envFrom:
            - secretRef:
                name: tieout-coordinator
