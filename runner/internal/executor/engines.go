package executor

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/runner/internal/executor/engine/container"
	"github.com/git-deckent/git-deckent/runner/internal/executor/engine/kubernetes"
	"github.com/git-deckent/git-deckent/state"
)

const kubectl = "kubectl"

func (p Place) isKubernetes() bool { return p.Settings.Kind == "kubernetes" }

// address is where the settings ask for containers. The engine fills in what they leave open.
func (p Place) address() engine.Address {
	address := engine.Address{Program: p.Settings.Program, Context: p.Settings.Context, Repository: repositoryLabel(p.Repo.CommonDir)}
	if p.isKubernetes() {
		address.Program = kubectl
		address.Namespace = p.Settings.Namespace
	}
	return address
}

func engineAt(ctx context.Context, address engine.Address) (engine.Engine, error) {
	if address.Program == kubectl {
		return kubernetes.New(ctx, address)
	}
	return container.New(ctx, address)
}

// repositoryLabel differs for two people who share a namespace, and have a repository at the same path.
func repositoryLabel(commonDir string) string {
	host, _ := os.Hostname()
	sum := sha256.Sum256([]byte(host + "\x00" + commonDir))
	return fmt.Sprintf("%x", sum[:8])
}

// newName returns a container's name, such as "deckent-006-001-worker-k3vq7b2m".
func newName(task state.TaskID, role string) string {
	return namePrefix(task) + role + "-" + strings.ToLower(rand.Text()[:8])
}

// namePrefix starts the name of each container of the task.
func namePrefix(task state.TaskID) string {
	if _, isTask := state.ParseTaskID(string(task)); !isTask {
		return "deckent-no-task-" // such as the stand-in for several tasks that are checked together
	}
	return "deckent-" + string(task) + "-"
}

// secretsFromEnvironment returns the entries of our environment that the settings name.
// On Kubernetes there are none, since the container gets its Secrets from the cluster.
func (p Place) secretsFromEnvironment() ([]string, error) {
	if p.isKubernetes() {
		return nil, nil
	}
	var entries []string
	for _, name := range p.Settings.Secrets {
		value, isSet := os.LookupEnv(name)
		if !isSet {
			return nil, unusable(p.Name, "its secret "+name+" is not in your environment", "export "+name+", or take it out of executors."+p.Name+".secrets")
		}
		entries = append(entries, name+"="+value)
	}
	return entries, nil
}
