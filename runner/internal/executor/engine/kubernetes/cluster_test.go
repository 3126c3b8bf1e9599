package kubernetes

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// testCluster is a namespace of the cluster that .ci/engines runs, with the documented permissions.
type testCluster struct {
	engine.Engine
	t         *testing.T
	namespace string
}

func needEngines(t *testing.T) {
	t.Helper()
	if os.Getenv("ENGINES_IMAGE") == "" {
		testrepo.SkipWithout(t, errors.New("the container engines are not running; start the test through .ci/engines"))
	}
}

func newTestCluster(t *testing.T) *testCluster {
	t.Helper()
	needEngines(t)
	t.Parallel()
	c := &testCluster{t: t, namespace: "engine-" + strings.ToLower(rand.Text()[:8])}
	c.apply("{apiVersion: v1, kind: Namespace, metadata: {name: " + c.namespace + "}}\n---\n" + c.example("rbac.yaml"))
	t.Cleanup(func() { c.admin("", "delete", "namespace", c.namespace, "--wait=false") })
	var err error
	c.Engine, err = New(t.Context(), engine.Address{Namespace: c.namespace, Repository: "repo"})
	require.NoError(t, err)
	return c
}

func (c *testCluster) example(name string) string {
	text, err := os.ReadFile("../../../../../docs/examples/kubernetes/" + name)
	require.NoError(c.t, err)
	return strings.ReplaceAll(string(text), "namespace: agents", "namespace: "+c.namespace)
}

func (c *testCluster) admin(input string, args ...string) string {
	c.t.Helper()
	command := exec.Command("kubectl", append([]string{"--kubeconfig", os.Getenv("ENGINES_ADMIN"), "--namespace", c.namespace}, args...)...)
	command.Stdin = strings.NewReader(input)
	output, err := command.CombinedOutput()
	require.NoError(c.t, err, string(output))
	return string(output)
}

func (c *testCluster) apply(manifest string) { c.admin(manifest, "create", "--filename=-") }

func (c *testCluster) spec(template string) engine.Spec {
	return engine.Spec{Name: "box", Role: "worker", Image: os.Getenv("ENGINES_IMAGE"), Keep: time.Hour, Template: []byte(template)}
}

func (c *testCluster) create(spec engine.Spec) engine.Container {
	c.t.Helper()
	container, err := c.Create(c.t.Context(), spec, nil)
	require.NoError(c.t, err)
	return container
}

func (c *testCluster) shell(container engine.Container, script string) (string, error) {
	argv := c.Exec(container, []string{"sh", "-c", script}, false)
	output, err := exec.Command(argv[0], argv[1:]...).CombinedOutput()
	return string(output), err
}

// awaitEnd returns why the container ended.
func (c *testCluster) awaitEnd() (why string) {
	c.t.Helper()
	require.Eventually(c.t, func() bool {
		container, _ := c.Find(c.t.Context(), "box")
		why = container.Ended
		return why != ""
	}, 3*time.Minute, time.Second)
	return why
}

func TestEngineTheExamplesWorkInARestrictedNamespace(t *testing.T) {
	c := newTestCluster(t)
	c.admin("", "label", "namespace", c.namespace, "pod-security.kubernetes.io/enforce=restricted")
	c.apply(c.example("network-policy.yaml"))
	spec := c.spec(c.example("template.yaml"))
	container := c.create(spec)
	assert.Equal(t, spec.Image, container.Image)
	assert.NotEmpty(t, container.ImageID)

	output, err := c.shell(container, "killall sleep && touch /cache/file "+engine.Root+"/file && echo $GOMODCACHE")
	require.NoError(t, err, output)
	assert.Equal(t, "/cache/go\n", output)
	found, err := c.Find(t.Context(), "box")
	require.NoError(t, err)
	assert.Equal(t, container, found)
	names, err := c.List(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"box"}, names)

	eviction := `{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "` + container.ID + `"}}`
	c.admin("", "patch", "pod", container.ID, "--patch", `{"metadata": {"finalizers": ["test.example/seen"]}}`)
	c.admin(eviction, "create", "--filename=-", "--raw", "/api/v1/namespaces/"+c.namespace+"/pods/"+container.ID+"/eviction")
	assert.Contains(t, c.awaitEnd(), "its pod was evicted")
	c.admin("", "patch", "pod", container.ID, "--type=merge", "--patch", `{"metadata": {"finalizers": null}}`)

	require.NoError(t, c.Delete(t.Context(), "box"))
	assert.Equal(t, jobDeleted, c.awaitEnd())
}

func TestEngineAContainerEndsByItself(t *testing.T) {
	c := newTestCluster(t)
	spec := c.spec("")
	spec.Keep = time.Second
	// It may end before it is seen to run.
	if _, err := c.Create(t.Context(), spec, nil); err != nil {
		require.ErrorContains(t, err, keepOver)
	}
	assert.Equal(t, keepOver, c.awaitEnd())
}

func TestEngineAJobOfSomeoneElseIsLeftAlone(t *testing.T) {
	c := newTestCluster(t)
	c.apply(`{apiVersion: batch/v1, kind: Job, metadata: {name: box},
  spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}`)
	_, err := c.Create(t.Context(), c.spec(""), nil)
	assert.ErrorContains(t, err, "already exists")
	require.NoError(t, c.Delete(t.Context(), "box"))
	assert.Equal(t, "job.batch/box\n", c.admin("", "get", "jobs", "--output=name"))
}

func TestEngineAPendingPodSaysWhy(t *testing.T) {
	c := newTestCluster(t)
	spec := c.spec("")
	spec.CPU = "1000"
	ctx, giveUp := context.WithCancelCause(t.Context())
	defer giveUp(nil)
	_, err := c.Create(ctx, spec, func(why string) {
		if strings.Contains(why, "no node") {
			giveUp(errors.New(why))
		}
	})
	assert.ErrorContains(t, err, "Insufficient cpu")
}

func TestEngineAQuotaOfJobsThatIsFullOfOursIsWaitedFor(t *testing.T) {
	c := newTestCluster(t)
	c.admin("", "create", "quota", "room", "--hard=count/jobs.batch=1")
	// A quota refuses nothing until its controller has given it a status.
	c.admin("", "wait", "quota/room", "--for=jsonpath={.status.used}", "--timeout=3m")
	c.create(c.spec(""))
	second := c.spec("")
	second.Name = "second"
	waited := false
	_, err := c.Create(t.Context(), second, func(why string) {
		if why == waitsForQuota {
			waited = true
			assert.NoError(t, c.Delete(t.Context(), "box"))
		}
	})
	require.NoError(t, err)
	assert.True(t, waited)
}

func TestEngineWhatCannotStartIsAProblem(t *testing.T) {
	for template, want := range map[string]string{
		"containers: [{env: [{name: PATH, value: /absent}]}]": "lacks sh or sleep",
		"serviceAccountName: absent":                          `serviceaccount "absent" not found`,
		"{volumes: [{name: a, configMap: {name: absent}}], containers: [{volumeMounts: [{name: a, mountPath: /a}]}]}": `configmap "absent" not found`,
	} {
		t.Run(want, func(t *testing.T) {
			c := newTestCluster(t)
			_, err := c.Create(t.Context(), c.spec(template), nil)
			assert.ErrorContains(t, err, want)
		})
	}
}
