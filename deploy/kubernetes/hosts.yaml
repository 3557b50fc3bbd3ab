apiVersion: apps/v1
kind: Deployment
metadata: {name: retake-host}
spec:
  selector: {matchLabels: {app: retake-host}}
  template:
    metadata: {labels: {app: retake-host}}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      # The sandbox makes namespaces of its own and mounts /proc in them. That needs a pod with a user namespace, an
      # unmasked /proc and neither default profile; it needs no capability.
      hostUsers: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: Unconfined}
        appArmorProfile: {type: Unconfined}
      containers:
        - name: host
          image: retake
          args: [device-host, --server, "http://retake", --devices, "4", --adb, "off", --health-file, /tmp/well]
          env:
            - name: RETAKE_TOKEN
              valueFrom: {secretKeyRef: {name: retake-host, key: key}}
          # A new pod first fetches Android.
          startupProbe: {exec: {command: [test, -f, /tmp/well]}, periodSeconds: 5, failureThreshold: 180}
          livenessProbe: {exec: {command: [sh, -c, "find /tmp/well -mmin -3 | grep -q ."]}, periodSeconds: 30}
          resources:
            requests: {cpu: "4", memory: 6Gi}
            limits: {memory: 12Gi, ephemeral-storage: 40Gi}
          securityContext:
            procMount: Unmasked
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /cache, subPath: cache}
            - {name: scratch, mountPath: /home/retake, subPath: home}
            - {name: scratch, mountPath: /tmp, subPath: tmp}
      volumes: [{name: scratch, emptyDir: {}}]
---
# A host only ever connects outward.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: retake-host}
spec:
  podSelector: {matchLabels: {app: retake-host}}
  policyTypes: [Ingress]
