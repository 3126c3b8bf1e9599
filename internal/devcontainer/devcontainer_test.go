package devcontainer

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const usualFile = ".devcontainer/devcontainer.json"

func write(t *testing.T, home, file, text string) {
	t.Helper()
	path := filepath.Join(home, file)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
}

func TestFilesAsPeopleWriteThem(t *testing.T) {
	for name, text := range map[string]string{
		"plain":               `{"image": "example/dev:1"}`,
		"a byte order mark":   "\ufeff{\r\n\"image\": \"example/dev:1\"\r\n}\r\n",
		"comments":            "// see https://example.test\n{ /* \"image\": \"old\",\n */ \"image\": \"example/dev:1\" // \"ours\n} // end",
		"trailing commas":     `{"ports": [1, 2, ], "image": "example/dev:1", /* more */ }`,
		"comments in strings": `{"a": "https://x/*", "b": "\"//,}\\", "image": "example/dev:1", "c": "*/"}`,
		"an inner image":      `{"image": "example/dev:1", "customizations": {"image": "other"}}`,
	} {
		home := t.TempDir()
		write(t, home, usualFile, text)
		image, file, err := Image(home)
		require.NoError(t, err, name)
		assert.Equal(t, "example/dev:1", image, name)
		assert.Equal(t, usualFile, file, name)
	}
}

func TestFilesWithoutAnImage(t *testing.T) {
	for text, want := range map[string]string{
		`{"build": {"dockerfile": "Dockerfile"}}`: "builds its image",
		`{"dockerFile": "Dockerfile"}`:            "builds its image",
		`{"dockerComposeFile": ["compose.yml"]}`:  "Docker Compose",
		`{"image": "dev:${localEnv:TAG}"}`:        "has a variable",
		`{"image": "--privileged"}`:               "not a valid name",
		`{"image": "dev\u001b[2J"}`:               `"dev\x1b[2J"`,
		`{"image": 1}`:                            "is a string",
		"/* a\nb */ {\n\"image\" \"dev\"}":        "not valid on line 3",
		`{"image": "dev\`:                         "not valid on line 1",
		`{}`:                                      "names no image",
		``:                                        "not valid on line 1",
		strings.Repeat(" ", 1<<20+1):              "larger than 1 MiB",
	} {
		home := t.TempDir()
		write(t, home, usualFile, text)
		_, _, err := Image(home)
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, usualFile)
	}
}

func TestWhichFileCounts(t *testing.T) {
	home := t.TempDir()
	_, _, err := Image(home)
	require.ErrorIs(t, err, fs.ErrNotExist)

	isFoundOnceWritten := func(want string) {
		write(t, home, want, `{"image": "dev"}`)
		_, file, err := Image(home)
		require.NoError(t, err)
		assert.Equal(t, want, file)
	}
	isFoundOnceWritten(".devcontainer/go/devcontainer.json")
	write(t, home, ".devcontainer/node/devcontainer.json", `{"image": "node"}`)
	_, _, err = Image(home)
	assert.ErrorContains(t, err, "there are 2 files")
	isFoundOnceWritten(".devcontainer.json")
	isFoundOnceWritten(usualFile)
}

func TestALinkOutOfTheProjectIsNotFollowed(t *testing.T) {
	outside := t.TempDir()
	write(t, outside, "private.json", `{"image": "private"}`)
	home := t.TempDir()
	if err := os.Symlink(filepath.Join(outside, "private.json"), filepath.Join(home, ".devcontainer.json")); err != nil {
		t.Skip("this system makes no links:", err)
	}
	_, _, err := Image(home)
	assert.ErrorContains(t, err, "escapes")
}
