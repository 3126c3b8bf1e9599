// Package agenthome knows what each agent needs in a sandbox: its settings, its login and its model's address.
package agenthome

import (
	"cmp"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/sandbox/proxy"
	"github.com/git-deckent/git-deckent/state/bounded"
	"github.com/git-deckent/git-deckent/state/config"
)

// Needs is what one agent gets, and set-up and checks do not.
type Needs struct {
	Folders []Folder
	// Copies are the files that mix settings with state. The agent writes to a private copy.
	Copies []string
	// Variables holds the patterns of the names of its keys.
	Variables []string
	// Hosts holds the addresses of its model, and of the service that refreshes its login.
	Hosts []string
	// Env is added to its environment.
	Env []string
}

// Folder is one of an agent's own. In the sandbox a private folder takes its place, where the agent keeps its state.
type Folder struct {
	Path string
	// Settings holds the patterns of the entries that the agent reads as they are, and cannot write.
	Settings []string
	// Logins are the files that it reads and writes as they are. A refreshed copy would sign the user out.
	Logins []string
}

// Wants reports whether the agent gets the variable.
func (n Needs) Wants(variable string) bool {
	return slices.ContainsFunc(n.Variables, func(pattern string) bool {
		matched, _ := path.Match(pattern, variable)
		return matched
	})
}

var known = map[string]func() Needs{"claude": claude, "codex": codex, "opencode": openCode, "gemini": gemini, "cline": cline}

// Of returns what an agent needs. One that we do not know gets only what the user's settings give to every program.
func Of(name string, program config.Agent) Needs {
	if needs, isKnown := known[Recognize(name, program)]; isKnown {
		return needs()
	}
	return Needs{}
}

// Recognize returns our name for an agent that we know, and is otherwise empty.
func Recognize(name string, program config.Agent) string {
	candidates := []string{program.Protocol, name}
	if len(program.Command) > 0 {
		candidates = slices.Insert(candidates, 1, filepath.Base(program.Command[0]))
	}
	for _, candidate := range candidates {
		if known[candidate] != nil {
			return candidate
		}
	}
	return ""
}

// AllPaths returns the files and folders of every known agent.
func AllPaths() []string {
	var paths []string
	for _, needs := range known {
		agent := needs()
		paths = append(paths, agent.Copies...)
		for _, folder := range agent.Folders {
			paths = append(paths, folder.Path)
			for _, login := range folder.Logins {
				paths = append(paths, filepath.Join(folder.Path, login)) // it may be a link to elsewhere
			}
		}
	}
	// A variable may have moved these, and left an older login behind.
	paths = append(paths, inHome(".claude"), inHome(".claude.json"), inHome(".claude.json.backup"), inHome(".codex"), inHome(".gemini"))
	slices.Sort(paths)
	return slices.Compact(paths)
}

func inHome(names ...string) string {
	home, _ := os.UserHomeDir()
	return filepath.Join(home, filepath.Join(names...))
}

// folderAt returns the folder that the variable names, or else that part of the home folder.
func folderAt(variable string, names ...string) string {
	return filepath.Clean(cmp.Or(os.Getenv(variable), inHome(names...)))
}

// hostsOf returns the hosts of those web addresses that are valid.
func hostsOf(addresses ...string) []string {
	var hosts []string
	for _, address := range addresses {
		if parsed, err := url.Parse(address); err == nil && parsed.Hostname() != "" {
			hosts = append(hosts, proxy.Address(parsed))
		}
	}
	return hosts
}

const maxSettings = 16 << 20

func read(file string) []byte {
	data, _ := bounded.ReadText(os.DirFS(filepath.Dir(file)), filepath.Base(file), maxSettings)
	return data
}

// scripts are those that a user's settings may name as hooks.
var scripts = strings.Fields("*.md *.sh *.py *.js *.mjs *.ts scripts bin")
