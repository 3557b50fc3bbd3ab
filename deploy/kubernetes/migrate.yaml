# Every process would migrate as it starts. This lets a release fail in one place, before any pod is replaced.
apiVersion: batch/v1
kind: Job
metadata: {name: retake-migrate}
spec:
  backoffLimit: 3
  ttlSecondsAfterFinished: 600
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 10001, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: migrate
          image: retake
          args: [admin, migrate]
          envFrom: [{secretRef: {name: retake-store}}]
          resources:
            requests: {cpu: 100m, memory: 64Mi}
            limits: {memory: 256Mi}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
