# Needs KEDA. It aims at four jobs for each of a host's four devices.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: retake-host}
spec:
  scaleTargetRef: {name: retake-host}
  minReplicaCount: 1
  maxReplicaCount: 50
  pollingInterval: 10
  triggers:
    - type: postgresql
      authenticationRef: {name: retake-store}
      metadata:
        query: SELECT count(*) FROM jobs WHERE queue = 'replay' AND wants IS NULL
        targetQueryValue: "16"
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: retake-store}
spec:
  secretTargetRef: [{parameter: connection, name: retake-store, key: RETAKE_DATABASE_URL}]
