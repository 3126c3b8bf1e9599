package analyzer

import (
	"context"
	"encoding/json"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state/bounded"
)

// project is the tracked files, and what the manifests among them say.
type project struct {
	root  *os.Root
	paths []string // sorted
	// node is the package.json at the top.
	node packageJSON
	// needs holds the dependencies of all manifests, as "npm:react", "py:flask"
	// or "go:github.com/gin-gonic/gin". Those of the top ones are also in topNeeds.
	needs, topNeeds map[string]bool
}

type packageJSON struct {
	Scripts         map[string]string `json:"scripts"`
	Dependencies    map[string]string `json:"dependencies"`
	DevDependencies map[string]string `json:"devDependencies"`
	PackageManager  string            `json:"packageManager"`
}

func openProject(ctx context.Context, repo *gitops.Repo, home string) (_ *project, err error) {
	checkout := repo.Current
	if checkout == nil || checkout.Dir != home {
		checkout, err = repo.CheckoutAt(home)
		if err != nil {
			return nil, err
		}
	}
	p := &project{needs: map[string]bool{}, topNeeds: map[string]bool{}}
	p.paths, err = checkout.TrackedPaths(ctx)
	if err != nil {
		return nil, err
	}
	p.root, err = os.OpenRoot(home)
	if err != nil {
		return nil, err
	}
	for _, file := range p.paths {
		// Two folders down reaches the packages of a monorepo.
		if depth := strings.Count(file, "/"); depth <= 2 && !borrowed(file) {
			for _, name := range p.dependencies(file) {
				p.needs[name] = true
				p.topNeeds[name] = p.topNeeds[name] || depth == 0
			}
		}
	}
	return p, nil
}

func borrowed(file string) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		switch folder {
		case "node_modules", "vendor", "third_party", "testdata", "fixtures":
			return true
		}
	}
	return false
}

// dependencies is empty for a file that is not a manifest.
func (p *project) dependencies(file string) (names []string) {
	words := func(prefix, pattern string) {
		text := regexp.MustCompile(`(?m)#.*|.*// indirect`).ReplaceAllString(strings.ToLower(p.read(file)), "")
		for _, word := range regexp.MustCompile(pattern).FindAllString(text, -1) {
			names = append(names, prefix+word)
		}
	}
	switch base := path.Base(file); {
	case base == "package.json":
		var manifest packageJSON
		_ = json.Unmarshal([]byte(p.read(file)), &manifest) // a broken one declares nothing
		if file == base {
			p.node = manifest
		}
		for _, group := range []map[string]string{manifest.Dependencies, manifest.DevDependencies} {
			for name := range group {
				names = append(names, "npm:"+name)
			}
		}
	case base == "go.mod":
		words("go:", `github\.com/[\w.-]+/[\w.-]+`)
	case base == "pyproject.toml", base == "Pipfile", base == "setup.py", base == "setup.cfg", base == "tox.ini",
		strings.HasPrefix(base, "requirements") && path.Ext(base) == ".txt":
		words("py:", `\w+`)
	}
	return names
}

func (p *project) tracks(file string) bool {
	_, found := slices.BinarySearch(p.paths, file)
	return found
}

// read gives the text of a tracked file, or "".
func (p *project) read(file string) string {
	if !p.tracks(file) {
		return ""
	}
	data, _ := bounded.ReadFile(p.root.FS(), file, 4*bounded.MiB)
	return strings.TrimPrefix(string(data), "\ufeff")
}
