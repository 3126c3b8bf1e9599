// Package sandbox holds the programs of a task that ran unattended. Each gets a cell of its
// own, in which it writes only the task's checkout, reads no credentials, and reaches the
// network only through a proxy. Linux has bubblewrap for that, and macOS has Seatbelt.
//
// The package also has the weaker confinement of --sandbox-mode, which is [Exec].
package sandbox

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/standin"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox/agenthome"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox/proxy"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox/toolchain"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// RepositoryVariable is set in a sandbox. It holds the repository's own git directory, which git does not use there.
const RepositoryVariable = "DECKENT_SANDBOX"

// Sandbox makes the cells for one task's programs. It is safe for concurrent use.
type Sandbox struct {
	// Program is this product's binary.
	Program  string
	Repo     *gitops.Repo
	Store    *state.Store
	Task     *state.Task
	Settings *config.Config
	// Reports is the folder of the store in which a worker reports, if there is a worker.
	Reports string
	Warn    func(string)

	mu        sync.Mutex
	authority *proxy.Authority
	reported  []string
}

// Guest says what is particular about one program.
type Guest struct {
	// Agent is what it needs as an agent. Set-up and checks need nothing.
	Agent agenthome.Needs
	// Worker is true for the task's worker, whose conversation lasts from run to run.
	Worker bool
	// ReadOnly is true for an agent that is only asked a question.
	ReadOnly bool
	// Commits is true for git itself, whose commits count even in a scratch checkout.
	Commits bool
}

// mostReported bounds the blocked hosts that a run reports.
const mostReported = 20

// blocked reports a host once, with the line that would allow it.
func (s *Sandbox) blocked(address string) {
	const longestAddress = 260
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Contains(s.reported, address) || len(s.reported) == mostReported || len(address) > longestAddress {
		return
	}
	s.reported = append(s.reported, address)
	var quoted []string
	for _, host := range append(slices.Clone(s.Settings.SandboxHosts), address) {
		quoted = append(quoted, strconv.QuoteToASCII(host))
	}
	s.Warn(fmt.Sprintf("the sandbox blocked %s; to allow it, put this under [sandbox] in deckent.toml: hosts = [%s]",
		strings.Trim(quoted[len(quoted)-1], `"`), strings.Join(quoted, ", ")))
}

func (s *Sandbox) newProxy(guest Guest) (*proxy.Proxy, proxy.Rules, error) {
	rules := proxy.Rules{Hosts: slices.Concat(s.Settings.SandboxHosts, guest.Agent.Hosts), Registries: toolchain.Registries(s.home())}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.authority == nil {
		authority, err := proxy.NewAuthority(toolchain.Certificates())
		if err != nil {
			return nil, rules, err
		}
		s.authority = authority
	}
	return proxy.New(rules, s.authority, s.blocked), rules, nil
}

// home is the user's own checkout.
func (s *Sandbox) home() string {
	if s.Task.Home != "" {
		return s.Task.Home
	}
	return s.Repo.MainDir
}

// Recover does for a task's checkout what a process that was killed has left undone.
func Recover(ctx context.Context, repo *gitops.Repo, task *state.Task, warn func(string)) {
	checkout, err := repo.CheckoutAt(task.Path)
	if err != nil {
		return
	}
	left := standin.Leftovers(checkout)
	if len(left) > 0 {
		disarm(ctx, checkout, warn)
	}
	for _, dir := range left {
		takeBack(ctx, dir, warn)
	}
}

func disarm(ctx context.Context, checkout *gitops.Checkout, warn func(string)) {
	if err := standin.Disarm(ctx, checkout); err != nil {
		warn("a repository inside the checkout may still hold settings that were written in the sandbox: " + err.Error())
	}
}

func takeBack(ctx context.Context, dir *standin.Dir, warn func(string)) {
	kept, err := dir.TakeBack(ctx)
	if err != nil {
		warn("the files are as they were left, but the commits made in the sandbox were not taken over: " + err.Error())
	}
	for _, other := range kept[:min(len(kept), mostReported)] {
		warn(fmt.Sprintf("%s keeps what is not in the worktree after the sandbox: %s", other.Ref, other.Describe()))
	}
}
