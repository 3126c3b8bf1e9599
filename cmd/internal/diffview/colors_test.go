package diffview

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParseColorAgreesWithGit(t *testing.T) {
	for _, value := range []string{
		"red bold", "#ff0000", "214", "3", "12 200", "brightblue", "ul", "normal", "normal red", "-1 #0a0B0c",
		"default brightwhite", "nobold no-ul", "dim italic blink reverse strike", "Blue",
		"red green blue", "mauve", "256", "#12345", "bright", "bright7", "no",
	} {
		cmd := exec.Command("git", "-c", "test.color="+value, "config", "--get-color", "test.color")
		cmd.Dir = t.TempDir()
		cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		want, err := cmd.Output()
		got, ok := parseColor(value)
		require.Equal(t, err == nil, ok, value)
		assert.Equal(t, string(want), got, value)
	}
}

func TestColorsFromKeepsDefaults(t *testing.T) {
	settings := map[string]string{"old": "#f00", "new": "mauve", "meta": "normal", "plain": "dim"}
	want := DefaultColors()
	want.Old = "\x1b[38;2;255;0;0m"
	want.Meta = ""
	want.Context = "\x1b[2m"
	assert.Equal(t, &want, ColorsFrom(func(slot string) string { return settings[slot] }))
}
