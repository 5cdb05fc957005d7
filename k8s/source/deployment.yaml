apiVersion: apps/v1
kind: Deployment
metadata:
  name: tieout
spec:
  # Replaces all pods at once, so that a load does not lose its snapshot to each of them in turn.
  strategy:
    rollingUpdate: {maxSurge: 100%, maxUnavailable: 0}
  template:
    spec:
      containers:
        - name: service
          envFrom:
            - secretRef:
                name: tieout-source
