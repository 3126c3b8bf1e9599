# A pod's template, for an executor's `template`. Every part is optional.
# git-deckent adds the image, the command, the Secrets and its own labels.
metadata:
  labels:
    team: payments
spec:
  nodeSelector:
    kubernetes.io/os: linux
  # serviceAccountName: agents
  # imagePullSecrets:
  #   - name: registry-login

  # With this, the pod meets the Pod Security level "restricted".
  securityContext:
    runAsNonRoot: true
    runAsUser: 1000
    fsGroup: 1000

  containers:
    # Workers and checks run in the container of this name, so both get what it is given here.
    - name: worker
      env:
        - name: GOMODCACHE
          value: /cache/go
      volumeMounts:
        - name: cache
          mountPath: /cache

  volumes:
    # A persistentVolumeClaim would keep the cache from one pod to the next.
    # A worker could then change what a later check reads.
    - name: cache
      emptyDir:
        sizeLimit: 10Gi
