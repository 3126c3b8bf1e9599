# Lets git-deckent's pods reach DNS, and HTTPS on public addresses. Nothing may connect to them.
# `kubectl exec` is not affected, because it goes through the node.
#
# A policy does nothing unless the cluster's network plugin enforces it. It cannot name
# hosts: to allow only your model and your registries, replace the last rule with one
# for a proxy, and set HTTPS_PROXY in the executor's template.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: git-deckent
  namespace: agents
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/managed-by: git-deckent
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: kube-dns
      ports:
        - { protocol: UDP, port: 53 }
        - { protocol: TCP, port: 53 }
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            # Private networks, and the cloud's metadata service.
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
      ports:
        - { protocol: TCP, port: 443 }
