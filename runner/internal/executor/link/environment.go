package link

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

// environment is the container's, with the secrets kept apart.
type environment struct {
	public []string
	masked []string // values that are secret, although every program gets them

	mu      sync.Mutex
	secrets map[string]string // by the name that the worker sees
}

func newEnvironment(root string, environ []string) *environment {
	e := &environment{secrets: map[string]string{}}
	for _, entry := range environ {
		if secret, found := strings.CutPrefix(entry, engine.SecretPrefix); found {
			e.addSecrets([]string{secret})
		} else if strings.HasPrefix(entry, engine.MaskPrefix) {
			_, value, _ := strings.Cut(entry, "=")
			e.masked = append(e.masked, value)
		} else {
			e.public = append(e.public, entry)
		}
	}
	// An agent cannot keep its conversation without a home.
	if !isWritable(valueOf("HOME", e.public)) {
		e.provideFolder("HOME", filepath.Join(root, "home"))
	}
	// The image's file system may be read-only.
	if !isWritable(cmp.Or(valueOf("TMPDIR", e.public), "/tmp")) {
		e.provideFolder("TMPDIR", filepath.Join(root, "tmp"))
	}
	return e
}

func (e *environment) provideFolder(variable, folder string) {
	_ = os.MkdirAll(folder, 0o700)
	e.public = append(e.public, variable+"="+folder)
}

func (e *environment) addSecrets(entries []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, entry := range entries {
		if name, value, found := strings.Cut(entry, "="); found && name != "" {
			e.secrets[name] = value
		}
	}
}

func (e *environment) secretValues() []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	values := slices.AppendSeq(slices.Clone(e.masked), maps.Values(e.secrets))
	slices.Sort(values)
	return slices.DeleteFunc(slices.Compact(values), func(value string) bool { return value == "" })
}

// of returns a program's environment. Of two entries with one name, the later counts.
func (e *environment) of(request startRequest) []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	entries := slices.Clone(e.public)
	if request.Secrets {
		for name, value := range e.secrets {
			entries = append(entries, name+"="+value)
		}
	}
	return append(entries, request.Env...)
}

func valueOf(name string, entries []string) string {
	for _, entry := range slices.Backward(entries) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

func isWritable(dir string) bool {
	if !filepath.IsAbs(dir) {
		return false
	}
	probe, err := os.MkdirTemp(dir, ".deckent-")
	return err == nil && os.Remove(probe) == nil
}

// findProgram returns the file that a spec's program stands for. Unlike proc, it searches the spec's own PATH.
func findProgram(spec proc.Spec) (string, error) {
	name := spec.Argv[0]
	if strings.Contains(name, "/") {
		path := name
		if !filepath.IsAbs(path) {
			path = filepath.Join(spec.Dir, name)
		}
		if _, err := os.Stat(path); os.IsNotExist(err) {
			return "", ErrNoProgram
		}
		return name, nil
	}
	for _, dir := range filepath.SplitList(valueOf("PATH", spec.Env)) {
		// A relative entry would let a file of the checkout stand in for the agent.
		if !filepath.IsAbs(dir) {
			continue
		}
		if path := proc.LookPath(filepath.Join(dir, name)); path != "" {
			return path, nil
		}
	}
	return "", ErrNoProgram
}
