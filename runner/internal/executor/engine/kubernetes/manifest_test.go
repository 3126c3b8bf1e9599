package kubernetes

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
)

func manifestWith(template string) ([]byte, error) {
	c := &cluster{address: engine.Address{Repository: "repo"}}
	return c.manifest(engine.Spec{
		Name: "box", Task: "001-002", Role: "worker", Image: "dev:1", CPU: "2", Memory: "4Gi",
		Keep: time.Hour, Secrets: []string{"keys"}, Template: []byte(template),
	})
}

func jobWith(t *testing.T, template string) job {
	t.Helper()
	manifest, err := manifestWith(template)
	require.NoError(t, err, template)
	var made job
	require.NoError(t, json.Unmarshal(manifest, &made))
	return made
}

func jsonOf(t *testing.T, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return string(data)
}

func TestAJobIsLabelledUnprivilegedAndEndsByItself(t *testing.T) {
	manifest, err := manifestWith("")
	require.NoError(t, err)
	labels := `{"app.kubernetes.io/managed-by": "git-deckent", "git-deckent/repository": "repo",
		"git-deckent/name": "box", "git-deckent/task": "001-002", "git-deckent/role": "worker"}`
	assert.JSONEq(t, `{
		"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "box", "labels": `+labels+`},
		"spec": {"backoffLimit": 0, "activeDeadlineSeconds": 90000, "ttlSecondsAfterFinished": 300, "template": {
			"metadata": {"labels": `+labels+`, "annotations": {
				"cluster-autoscaler.kubernetes.io/safe-to-evict": "false", "karpenter.sh/do-not-disrupt": "true"}},
			"spec": {
				"activeDeadlineSeconds": 3600, "restartPolicy": "Never", "terminationGracePeriodSeconds": 2,
				"automountServiceAccountToken": false, "enableServiceLinks": false,
				"securityContext": {"seccompProfile": {"type": "RuntimeDefault"}},
				"volumes": [{"name": "git-deckent", "emptyDir": {}}],
				"containers": [{
					"name": "worker", "image": "dev:1", "command": ["sh", "-c", `+jsonOf(t, stayAlive)+`],
					"envFrom": [{"prefix": "DECKENT_SECRET_", "secretRef": {"name": "keys"}}],
					"resources": {"limits": {"cpu": "2", "memory": "4Gi"}, "requests": {"cpu": "2", "memory": "4Gi"}},
					"securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}},
					"volumeMounts": [{"name": "git-deckent", "mountPath": "/tmp/deckent"}]
				}]
			}
		}}
	}`, string(manifest))
}

func TestATemplateIsReadHoweverItWasSaved(t *testing.T) {
	want := jobWith(t, "nodeSelector: {disk: a/b}")
	require.Equal(t, fields{"disk": "a/b"}, want.Spec.Template.Spec["nodeSelector"])
	for _, template := range []string{
		"spec:\n  nodeSelector:\n    disk: a/b\n",
		"\ufeff---\r\n# a comment\r\nspec:\r\n  nodeSelector:\r\n    disk: a/b\r\n---\r\n",
		"{\n\t\"spec\": {\"nodeSelector\": {\"disk\": \"a\\/b\"}}\n}",
		"{apiVersion: v1, kind: Pod, metadata: {name: x, creationTimestamp: null}, spec: {nodeSelector: {disk: a/b}}, status: {}}",
		"{kind: PodTemplate, template: {spec: {nodeSelector: {disk: a/b}}}}",
		"{kind: Job, spec: {backoffLimit: 6, template: {spec: {nodeSelector: {disk: a/b}}}}}",
		"spec:\n  <<: {nodeSelector: {disk: a/b}}\n  containers: [{name: dev, image: 'dev:1'}]",
	} {
		assert.Equal(t, want, jobWith(t, template), template)
	}
}

func TestOurFieldsWinOverATemplates(t *testing.T) {
	assert.Equal(t, jobWith(t, ""), jobWith(t, `
metadata:
  labels: {git-deckent/name: other, app.kubernetes.io/managed-by: helm}
spec:
  automountServiceAccountToken: true
  restartPolicy: Always
  activeDeadlineSeconds: 999999
  containers:
    - name: worker
      image: other
      command: [serve]
      args: [--now]
      livenessProbe: {tcpSocket: {port: 80}}
      resources: {limits: {memory: 1Ti}}
      securityContext: {capabilities: {drop: [KILL]}}
`))
}

func TestATemplateAddsToThePod(t *testing.T) {
	pod := jobWith(t, `
metadata: {labels: {team: a}}
spec:
  volumes: [{name: cache}]
  containers:
    - {name: database, image: postgres}
    - name: worker
      resources: {requests: {cpu: 100m}}
      volumeMounts: [{name: cache, mountPath: /cache}]
`).Spec.Template
	assert.Equal(t, "a", pod.Metadata.Labels["team"])
	assert.Len(t, pod.Spec["volumes"], 2)
	containers := list(pod.Spec, "containers")
	require.Len(t, containers, 2)
	worker := containers[0].(fields)
	assert.Len(t, worker["volumeMounts"], 2)
	assert.Equal(t, fields{"cpu": "100m", "memory": "4Gi"}, part(worker, "resources")["requests"])
	assert.JSONEq(t, `{"name": "database", "image": "postgres",
		"securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}}}`, jsonOf(t, containers[1]))
}

func TestATemplateIsRefusedWithItsReason(t *testing.T) {
	for template, reason := range map[string]string{
		"hostNetwork: true": "hostNetwork",
		"hostPID: true":     "hostPID",
		"hostIPC: true":     "hostIPC",
		"hostPID: yes":      "hostPID cannot hold this string",
		"initContainers: [{securityContext: {privileged: true}}]":             "asks for privileged",
		"containers: [{securityContext: {allowPrivilegeEscalation: true}}]":   "allowPrivilegeEscalation",
		"containers: [{securityContext: {capabilities: {add: [SYS_ADMIN]}}}]": "capabilities.add",
		"securityContext: {seccompProfile: {type: Unconfined}}":               "Unconfined",
		"volumes: [{projected: {sources: [{serviceAccountToken: {}}]}}]":      "serviceAccountToken",
		"containers: [{name: a}, {name: b}]":                                  "none of its containers is named worker",
		"containers: [{name: database, image: postgres}]":                     "its only container has the image postgres",
		"containers: {name: worker}":                                          "containers cannot hold this object",
		"metadata: {labels: {version: 1}}":                                    "cannot hold this number",
		"spec: {}\nnodeSelector: {a: b}":                                      "nodeSelector belongs under spec",
		"kind: Deployment":                                                    "describes a Deployment",
		"spec: {}\n---\nspec: {}":                                             "more than one document",
		"spec:\n\ta: b":                                                       "line 2",
		"- a":                                                                 "line 1",
	} {
		_, err := manifestWith(template)
		assert.True(t, hasCause(err, engine.Rejected), template)
		assert.ErrorContains(t, err, reason, template)
	}
}

func TestNoTextWidensASelector(t *testing.T) {
	assert.Equal(t, "a-b--c", labelValue("a,b!=c"))
	assert.Equal(t, "001-002", labelValue("001-002"))
	assert.Equal(t, strings.Repeat("a", 62), labelValue(strings.Repeat("a", 62)+"-b"))
}

func TestATemplatesSecretsAreMarkedForMasking(t *testing.T) {
	made := jsonOf(t, jobWith(t, `containers: [{
		env: [{name: PLAIN, value: x}, {name: KEY, valueFrom: {secretKeyRef: {name: s, key: k}}}],
		envFrom: [{configMapRef: {name: c}}, {prefix: DB_, secretRef: {name: db}}]}]`))
	assert.Contains(t, made, `{"name":"DECKENT_MASK_KEY","valueFrom":{"secretKeyRef":{"key":"k","name":"s"}}}`)
	assert.Contains(t, made, `{"prefix":"DECKENT_MASK_DB_","secretRef":{"name":"db"}}`)
	assert.Equal(t, 2, strings.Count(made, engine.MaskPrefix))
}

func TestAReadOnlyFileSystemGetsOneTemporaryFolder(t *testing.T) {
	for _, mounts := range []string{"[]", "[{name: own, mountPath: /tmp}]"} {
		made := jobWith(t, "containers: [{securityContext: {readOnlyRootFilesystem: true}, volumeMounts: "+mounts+"}]")
		assert.Equal(t, 1, strings.Count(jsonOf(t, made), `"mountPath":"/tmp"`), mounts)
	}
}
