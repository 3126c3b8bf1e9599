package config_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state/config"
)

const (
	clusterTOML = "[executors.box]\nkind = 'kubernetes'\nimage = 'dev:1'\n"
	boxTOML     = "[executors.box]\nkind = 'container'\n"
)

func TestExecutorsMergeKeyByKeyAndSurviveJSON(t *testing.T) {
	home := newProject(t)
	write(t, config.UserDir(), "deckent.toml", clusterTOML+"secrets = ['model-keys']\ncpu = 2\ntemplate = 'pod.yaml'\n")
	write(t, config.UserDir(), "pod.yaml", "\ufeffspec: {}\r\n")
	write(t, home, projectJSON, `{"executors": {"Box": {"image": "dev:2", "memory": "1.5Gi"}}}`)
	c := load(t, home)
	want := config.Executor{
		Kind: "kubernetes", Image: "dev:2", Secrets: []string{"model-keys"}, CPU: "2", Memory: "1.5Gi",
		Keep: config.Duration(24 * time.Hour), Template: "pod.yaml", TemplateText: "spec: {}\r\n", Options: []string{},
	}
	assert.Equal(t, want, c.Executors["box"])
	assert.Empty(t, c.Resolved(home).Executors["box"].TemplateText)

	data, err := json.Marshal(c)
	require.NoError(t, err)
	var frozen config.Config
	require.NoError(t, json.Unmarshal(data, &frozen))
	assert.Equal(t, want, frozen.Executors["box"])
}

func TestChooseExecutor(t *testing.T) {
	home := newProject(t)
	chosen := func(asked string) string {
		name, err := load(t, home).ChooseExecutor(asked)
		require.NoError(t, err)
		return name
	}
	write(t, home, projectTOML, clusterTOML)
	assert.Empty(t, chosen(""))
	assert.Equal(t, "box", chosen("BOX"))

	write(t, home, projectTOML, "executor = 'box'\n"+clusterTOML)
	assert.Equal(t, "box", chosen(""))
	assert.Empty(t, chosen("Local"))

	t.Setenv("DECKENT_EXECUTOR", "local")
	assert.Empty(t, chosen(""))
	assert.Equal(t, "box", chosen("box"))
}

func TestBadExecutorsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"executor = 'bx'\n" + boxTOML:              `executor: "bx" is not allowed; use one of local, box (did you mean "box"?)`,
		"[executor.box]\nkind = 'container'":       "define one under [executors.NAME]",
		"[executors.local]\nkind = 'container'":    `is not "local"`,
		"[executors.'a b']\nkind = 'container'":    "an executor's name",
		"[executors.box]\nkind = 'docker'":         "use one of kubernetes, container",
		boxTOML + "image = '--privileged'":         "the name of an image",
		boxTOML + "image = 'dev sh'":               "the name of an image",
		boxTOML + "cpu = '0m'":                     "cores above zero",
		boxTOML + "cpu = -1":                       "cores above zero",
		boxTOML + "memory = '512m'":                `such as "512Mi"`,
		boxTOML + "memory = '4Mi'":                 `the least is "32Mi"`,
		boxTOML + "memory = 4":                     `such as "512Mi"`,
		boxTOML + "keep = '10ms'":                  "from a second to a year",
		boxTOML + "namespace = 'agents'":           `namespace: is only for an executor of the kind "kubernetes"`,
		boxTOML + "options = ['alpine']":           "item 1: must be one option",
		boxTOML + "options = ['--network none']":   "item 1: must be one option",
		boxTOML + "secrets = ['A', 'KEY=hunter2']": "item 2: must be the name of an environment variable",
		boxTOML + "secret = ['A']":                 `did you mean "executors.box.secrets"`,
		boxTOML + "template_text = 'spec: {}'":     "unknown key",
		clusterTOML + "options = ['--rm']":         `options: is only for an executor of the kind "container"`,
		clusterTOML + "context = '--server=x'":     "must not start with a dash",
		clusterTOML + "namespace = 'My Agents'":    "the name of a namespace",
		clusterTOML + "secrets = ['KEY_hunter2']":  "the name of a Kubernetes Secret",
		"[executors.box]\nsecrets = ['K=hunter2']": "and not its value",

		boxTOML + "secrets = [" + strings.Repeat("'A',", 101) + "]": "at most 100 items",
	} {
		home := newProject(t)
		write(t, home, projectTOML, text)
		_, err := config.Load(home)
		found := problems(t, err)
		require.Len(t, found, 1, text)
		assert.Contains(t, found[0], want)
		assert.NotContains(t, found[0], "hunter2")
	}
}

func TestAnIncompleteExecutorStopsOnlyWhatAsksForIt(t *testing.T) {
	for text, want := range map[string]string{
		"[executors.box]\nimage = 'dev'":       "executors.box.kind is not set",
		"[executors.box]\nkind = 'kubernetes'": "executors.box.image is not set",
		boxTOML:                                "image is not set, and there is no .devcontainer/devcontainer.json",
		clusterTOML + "template = 'gone.yaml'": "gone.yaml is missing or empty",
		clusterTOML + "template = 'folder'":    "folder cannot be read",
		clusterTOML + "template = 'huge.yaml'": "larger than 1 MiB",
	} {
		home := newProject(t)
		require.NoError(t, os.Mkdir(filepath.Join(home, "folder"), 0o755))
		write(t, home, "huge.yaml", strings.Repeat("#", 1<<20+1))
		write(t, home, projectTOML, text)
		c := load(t, home)
		_, err := c.ChooseExecutor("")
		require.NoError(t, err)
		_, err = c.ChooseExecutor("box")
		assert.ErrorContains(t, err, want)
	}
}
