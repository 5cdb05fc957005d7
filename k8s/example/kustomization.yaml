# Two sources, one of which loads may write to, with a broker and a database for a trial.
# Run ./make-secrets first.
namespace: tieout
bases:
  - ../base
  - ../monitoring
  - ../trial
  - erp
  - dwh
resources:
  - namespace.yaml
secretGenerator:
  - name: tieout-broker
    files:
      - url=broker-url.secret
      - management-url=management-url.secret
  - name: tieout-coordinator
    files:
      - TIEOUT_STATE_URL=state-url.secret
      - TIEOUT_TOKEN=token.secret
      - TIEOUT_READ_TOKEN=read-token.secret
  - name: tieout-targets
    files:
      - TIEOUT_CONNECTION_DWH=dwh/url.secret
  - name: trial-passwords
    files:
      - broker=broker-password.secret
      - cookie=broker-cookie.secret
      - state=state-password.secret
      - data=data-password.secret
generatorOptions:
  # The Kustomize in kubectl 1.20 cannot update these name references in the base's Deployments.
  disableNameSuffixHash: true
