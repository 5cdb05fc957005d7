# Three RabbitMQ nodes and one PostgreSQL, with no backups or TLS. They need the Secret
# trial-passwords, with the keys broker, cookie, state and data.
resources:
  - postgresql.yaml
  - rabbitmq.yaml
  - network-policies.yaml
configMapGenerator:
  - name: trial-databases
    files:
      - databases.sh
  - name: trial-rabbitmq
    files:
      - rabbitmq.conf
