apiVersion: apps/v1
kind: Deployment
metadata: {name: retake-api}
spec:
  replicas: 2
  selector: {matchLabels: {app: retake-api}}
  template:
    metadata: {labels: {app: retake-api}}
    spec:
      automountServiceAccountToken: false
      # A service named retake would otherwise set variables that start with RETAKE_.
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, runAsUser: 10001, fsGroup: 10001, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: api
          image: retake
          args: [serve, --no-devices]
          envFrom: [{secretRef: {name: retake-store}}]
          ports: [{name: http, containerPort: 8080}]
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, failureThreshold: 60}
          livenessProbe: {httpGet: {path: /healthz, port: http}, timeoutSeconds: 5}
          readinessProbe: {httpGet: {path: /readyz, port: http}, timeoutSeconds: 5}
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi, ephemeral-storage: 40Gi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: scratch, mountPath: /data, subPath: data}
            - {name: scratch, mountPath: /cache, subPath: cache}
            - {name: scratch, mountPath: /tmp, subPath: tmp}
      volumes: [{name: scratch, emptyDir: {}}]
---
apiVersion: v1
kind: Service
metadata: {name: retake}
spec:
  selector: {app: retake-api}
  ports: [{name: http, port: 80, targetPort: http}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: retake-api}
spec:
  minAvailable: 1
  selector: {matchLabels: {app: retake-api}}
