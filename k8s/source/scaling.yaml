apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: tieout
spec:
  scaleTargetRef:
    name: tieout
  # A run fails if no extractor serves its connection, and the first extractor declares the queue.
  minReplicaCount: 1
  # Each has four sessions on the source.
  maxReplicaCount: 4
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown:
          # A load restarts if the extractor that holds its snapshot terminates.
          stabilizationWindowSeconds: 900
  triggers:
    - type: rabbitmq
      metadata:
        # Over AMQP, KEDA would not count the tasks that are being worked on.
        protocol: http
        queueName: set-by-the-overlay
        # A queue's name contains the version of the message format, which an upgrade can change.
        useRegex: "true"
        operation: sum
        metricName: tasks
        mode: QueueLength
        # A run keeps 6 tasks in flight for each pod, which doubles the pods while it has work left.
        value: "3"
      authenticationRef:
        name: tieout-broker
