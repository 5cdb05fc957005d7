apiVersion: apps/v1
kind: Deployment
metadata:
  name: tieout
spec:
  template:
    spec:
      automountServiceAccountToken: false
      # They would add variables that start with TIEOUT_.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: service
          image: tieout
          ports:
            - name: http
              containerPort: 8080
          env:
            - name: QUARKUS_HTTP_PORT
              value: "8080"
            # Java 11.0.15 cannot read the limits below under cgroup v2: change both together.
            - name: JAVA_TOOL_OPTIONS
              value: -Xmx640m -XX:ActiveProcessorCount=2 -XX:+ExitOnOutOfMemoryError
            - name: TIEOUT_BROKER_URL
              valueFrom:
                secretKeyRef:
                  name: tieout-broker
                  key: url
          startupProbe:
            httpGet: {path: /q/health/live, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /q/health/live, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /q/health/ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 1Gi, ephemeral-storage: 1Gi}
            limits: {cpu: "2", memory: 1Gi, ephemeral-storage: 20Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: spill
              mountPath: /tmp
            - name: certificates
              mountPath: /etc/tieout/certificates
              readOnly: true
      volumes:
        - name: spill
          emptyDir: {}
        - name: certificates
          configMap:
            name: tieout-certificates
            optional: true
