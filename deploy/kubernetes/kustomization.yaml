# docs/deploying.md says which secrets these need.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [migrate.yaml, api.yaml, hosts.yaml, scaling.yaml]
images:
  - {name: retake, newName: registry.example.com/retake, newTag: 0.1.0}
