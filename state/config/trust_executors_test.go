package config_test

import (
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state/config"
)

func trustOfLoaded(t *testing.T, c *config.Config, home string) *config.Trust {
	t.Helper()
	trust, err := c.Trust(home, home)
	require.NoError(t, err)
	return trust
}

func TestEveryKeyOfAnExecutorNeedsTrust(t *testing.T) {
	for key, value := range map[string]string{
		"executor": "'local'", "kind": "'container'", "image": "'other'", "secrets": "[]", "cpu": "9", "memory": "''", "keep": "'1h'",
		"history": "true", "include": "false", "context": "''", "namespace": "''", "template": "''", "program": "'podman'", "options": "[]",
	} {
		home := newProject(t)
		write(t, config.UserDir(), "deckent.toml", "executor = 'box'\n"+boxTOML+"image = 'dev'\noptions = ['--network=none']\n")
		require.True(t, trustOfLoaded(t, load(t, home), home).Accepted)

		if key != "executor" {
			key = "executors.box." + key
		}
		write(t, home, projectTOML, key+" = "+value)
		assert.False(t, trustOfLoaded(t, load(t, home), home).Accepted, key)
		assert.False(t, config.Harmless(key), key)
	}
}

func TestARunKeepsTheTemplateThatWasAccepted(t *testing.T) {
	home := newProject(t)
	write(t, home, projectTOML, clusterTOML+"template = 'pod.yaml'")
	write(t, home, "pod.yaml", "first")
	running := load(t, home)
	require.NoError(t, trustOfLoaded(t, running, home).Accept())

	write(t, home, "pod.yaml", "second")
	changed := load(t, home)
	assert.True(t, trustOfLoaded(t, running, home).Accepted)
	assert.Equal(t, "first", running.Executors["box"].TemplateText)

	// What was read counts, even if the file has been changed back.
	write(t, home, "pod.yaml", "first")
	assert.False(t, trustOfLoaded(t, changed, home).Accepted)
}

func TestTheUsersTemplateNeedsTrustOnlyIfAProjectCanChangeIt(t *testing.T) {
	home := newProject(t)
	outside := t.TempDir()
	write(t, outside, "pod.yaml", "spec: {}")
	write(t, config.UserDir(), "pod.yaml", "spec: {}")
	write(t, home, "pod.yaml", "spec: {}")
	symlink(t, filepath.Join(outside, "pod.yaml"), home, "out.yaml")
	symlink(t, filepath.Join(home, "pod.yaml"), outside, "in.yaml")
	for template, accepted := range map[string]bool{
		"pod.yaml":                         true,
		filepath.Join(outside, "pod.yaml"): true,
		filepath.Join(home, "pod.yaml"):    false,
		filepath.Join(home, "out.yaml"):    false,
		filepath.Join(outside, "in.yaml"):  false,
	} {
		write(t, config.UserDir(), "deckent.toml", clusterTOML+"template = "+strconv.Quote(template))
		c := load(t, home)
		require.Equal(t, "spec: {}", c.Executors["box"].TemplateText)
		assert.Equal(t, accepted, trustOfLoaded(t, c, home).Accepted, template)
	}
}
