# Each account may use only the calls that Saccade makes, and only in this namespace. Agents and workers have none.
# Server-side apply needs both create and patch. Pods are listed to tell why one does not start.
apiVersion: v1
kind: ServiceAccount
metadata: {name: saccade}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: saccade}
rules:
  - {apiGroups: [apps], resources: [deployments], verbs: [list, create, patch, delete]}
  - {apiGroups: [""], resources: [pods], verbs: [list]}
  - {apiGroups: [""], resources: [services], verbs: [list, create, patch, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: saccade}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: saccade}
subjects: [{kind: ServiceAccount, name: saccade}]
---
# For a shard's pipelines, which scale their workers.
apiVersion: v1
kind: ServiceAccount
metadata: {name: saccade-library}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: saccade-library}
rules:
  - {apiGroups: [apps], resources: [deployments], verbs: [list, create, patch, delete]}
  - {apiGroups: [""], resources: [pods], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: saccade-library}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: saccade-library}
subjects: [{kind: ServiceAccount, name: saccade-library}]
