//go:build unix

package executor

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/runner/internal/executor/resident"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// image is an engine whose container is a folder, with only the programs in its bin.
type image struct {
	engine.Engine
	t         *testing.T
	root, bin string
}

func newImage(t *testing.T, programs ...string) *image {
	i := &image{t: t, root: filepath.Join(t.TempDir(), "root"), bin: t.TempDir()}
	for _, name := range append(programs, "sh", "mkdir", "ln", "chmod", "mv", "head") {
		path, err := exec.LookPath(name)
		if err != nil {
			t.Skip(err)
		}
		require.NoError(t, os.Symlink(path, filepath.Join(i.bin, name)))
	}
	return i
}

func (i *image) Exec(_ engine.Container, argv []string, _ bool) []string {
	script := strings.ReplaceAll(argv[2], engine.Root, i.root)
	return []string{"sh", "-c", "printf 'a banner'; PATH=" + i.bin + ";" + script}
}

func (i *image) add(name, script string) {
	require.NoError(i.t, os.WriteFile(filepath.Join(i.bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700))
}

// residentScript stands for a git-deckent of that protocol, which says its name when it attaches.
func residentScript(name, protocol string) string {
	return `if [ "$3" = protocol ]; then echo ` + protocol + `; else echo ` + name + `; fi`
}

// attach returns the name of the resident that answers, given the script that stands for our own binary.
func (i *image) attach(ours string) (string, error) {
	program := filepath.Join(i.t.TempDir(), "git-deckent")
	require.NoError(i.t, os.WriteFile(program, []byte("#!/bin/sh\n"+ours+"\n"), 0o600))
	store, err := state.OpenStore(i.t.TempDir())
	require.NoError(i.t, err)
	place := Place{Settings: config.Executor{Image: "dev:1"}, Store: store, Program: program}
	c := newContainer(i.t.Context(), place, record{Address: engine.Address{Program: kubectl}})
	c.engine = i
	conn, err := c.dial(i.t.Context())
	if err != nil {
		return "", err
	}
	defer conn.Close()
	said, _ := io.ReadAll(conn)
	return strings.TrimSpace(string(said)), nil
}

func TestWhichResidentAttaches(t *testing.T) {
	ours := residentScript("ours", resident.Protocol())
	for name, test := range map[string]struct {
		programs        []string
		installed, want string
	}{
		"copied":                {programs: []string{"git", "uname"}, want: "ours"},
		"compressed":            {programs: []string{"git", "uname", "gzip"}, want: "ours"},
		"the image's":           {programs: []string{"git"}, installed: residentScript("theirs", resident.Protocol()), want: "theirs"},
		"the image's is unlike": {programs: []string{"git", "uname"}, installed: residentScript("theirs", "older"), want: "ours"},
	} {
		t.Run(name, func(t *testing.T) {
			i := newImage(t, test.programs...)
			if test.installed != "" {
				i.add("git-deckent", test.installed)
			}
			got, err := i.attach(ours)
			require.NoError(t, err)
			assert.Equal(t, test.want, got)

			got, err = i.attach(residentScript("second", resident.Protocol()))
			require.NoError(t, err)
			assert.Equal(t, test.want, got, "a later connection copies nothing")
		})
	}
}

func TestAnUnfitImageIsNamed(t *testing.T) {
	problemOf := func(i *image, ours string) *engine.Problem {
		_, err := i.attach(ours)
		var problem *engine.Problem
		require.ErrorAs(t, err, &problem)
		return problem
	}
	ours := residentScript("ours", resident.Protocol())
	assert.Equal(t, "the image dev:1 has no program git", problemOf(newImage(t, "uname"), ours).Message)

	foreign := newImage(t, "git")
	foreign.add("uname", "echo Linux mips")
	problem := problemOf(foreign, ours)
	assert.Contains(t, problem.Message, `the container is "linux/mips"`)
	assert.Contains(t, problem.Hint, "COPY git-deckent /usr/local/bin/")

	problem = problemOf(newImage(t, "git", "uname"), `printf 'no \033[31mlibc\n' >&2; exit 127`)
	assert.Contains(t, problem.Message, "does not run there")
	assert.Contains(t, problem.Message, "no libc")
}
