# The least that git-deckent needs. Put your users into the group, or name them as subjects.
#
# Whoever may create a Job can read every Secret of its namespace, and use its
# service accounts. So give the workers a namespace of their own.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: git-deckent
  namespace: agents
rules:
  # Each container is a Job.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create, list, delete]
  # To wait until a pod runs, and to learn why it ended.
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch]
  # To run programs in it. kubectl asks with get, or with create if it is older.
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
  # To learn why a Job gets no pod, as when a quota is full. Only an event says so.
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: git-deckent
  namespace: agents
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: git-deckent
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: git-deckent-users
