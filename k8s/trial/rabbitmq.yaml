apiVersion: v1
kind: Service
metadata:
  name: trial-rabbitmq
spec:
  selector:
    app.kubernetes.io/name: trial-rabbitmq
  ports:
    - {name: amqp, port: 5672}
    - {name: management, port: 15672}
---
# Gives each node a DNS name, which it needs before it is ready.
apiVersion: v1
kind: Service
metadata:
  name: trial-rabbitmq-nodes
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: trial-rabbitmq
  ports:
    - {name: epmd, port: 4369}
    - {name: distribution, port: 25672}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: trial-rabbitmq
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: trial-rabbitmq
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: trial-rabbitmq
spec:
  serviceName: trial-rabbitmq-nodes
  replicas: 3
  # A node is not ready until its peers have started.
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: trial-rabbitmq
  template:
    metadata:
      labels:
        app.kubernetes.io/name: trial-rabbitmq
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: trial-rabbitmq
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        # Otherwise each start makes every file writable by the group, which the server refuses.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: rabbitmq
          image: rabbitmq:3.10.5-management
          ports:
            - {name: amqp, containerPort: 5672}
            - {name: management, containerPort: 15672}
          env:
            - {name: RABBITMQ_DEFAULT_USER, value: tieout}
            - name: RABBITMQ_DEFAULT_PASS
              valueFrom:
                secretKeyRef: {name: trial-passwords, key: broker}
            - name: RABBITMQ_ERLANG_COOKIE
              valueFrom:
                secretKeyRef: {name: trial-passwords, key: cookie}
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - {name: RABBITMQ_USE_LONGNAME, value: "true"}
            - {name: RABBITMQ_NODENAME, value: "rabbit@$(POD_NAME).trial-rabbitmq-nodes"}
          # A quorum queue is replicated only to the nodes that had joined when it was declared.
          startupProbe:
            exec:
              command: [rabbitmqctl, eval, "true = length(rabbit_mnesia:cluster_nodes(all)) >= 3."]
            timeoutSeconds: 20
            failureThreshold: 90
          readinessProbe:
            tcpSocket: {port: amqp}
            periodSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: data, mountPath: /var/lib/rabbitmq}
            - {name: scratch, mountPath: /tmp, subPath: tmp}
            - {name: scratch, mountPath: /var/log/rabbitmq, subPath: log}
            - {name: config, mountPath: /etc/rabbitmq/conf.d/20-trial.conf, subPath: rabbitmq.conf}
      volumes:
        - name: scratch
          emptyDir: {}
        - name: config
          configMap:
            name: trial-rabbitmq
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 10Gi
