package gitcmd

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Since git 2.54 the configuration can define hooks, and core.hooksPath has no
// say over those. Later versions have a switch for each event. 2.54 itself has
// one only for each hook, so its name must be looked up.

// plumbingEvents are the events that our bookkeeping can set off.
var plumbingEvents = []string{"post-checkout", "post-index-change", "pre-auto-gc", "reference-transaction"}

// writers are the subcommands that can set off one of those events.
var writers = []string{
	"add", "apply", "branch", "checkout", "checkout-index", "clone", "fetch", "read-tree", "reset", "restore", "rm",
	"sparse-checkout", "submodule", "switch", "symbolic-ref", "tag", "update-index", "update-ref", "worktree", "write-tree",
}

// hookLookups holds a *Once[[]string] for each configVersion, so that a process seldom asks git.
var hookLookups sync.Map

// configVersion tells a repository's configuration from what it was before a worker added a hook.
type configVersion struct {
	repository    string
	size, changed int64
}

func configVersionOf(repository string) configVersion {
	info, err := os.Stat(filepath.Join(repository, "config"))
	if err != nil {
		return configVersion{repository: repository}
	}
	return configVersion{repository, info.Size(), info.ModTime().UnixNano()}
}

// Unhooked keeps every hook of the user's from running.
func (c *Command) Unhooked() *Command {
	c.unhooked = true
	c.Config("core.hooksPath=" + os.DevNull)
	for _, event := range plumbingEvents {
		c.Config("hook." + event + ".enabled=false")
	}
	return c
}

// disableNamedHooks switches off each hook that the configuration defines.
func (c *Command) disableNamedHooks(ctx context.Context) {
	if !c.unhooked || !c.writes() {
		return
	}
	for _, name := range c.hookNames(ctx) {
		c.Set("hook."+name+".enabled", "false")
	}
}

func (c *Command) writes() bool {
	isQuery := slices.Equal(c.args, []string{"symbolic-ref", "-q", "HEAD"})
	return slices.Contains(writers, c.args[0]) && !isQuery
}

func (c *Command) hookNames(ctx context.Context) []string {
	query := In(c.dir, "config", "-z", "--name-only", "--get-regexp", `^hook\..+\.event$`)
	repository := c.dir
	if c.gitDir != "" {
		repository = commonDirOf(c.gitDir)
		query.Options("--git-dir", c.gitDir)
	}
	lookup, _ := hookLookups.LoadOrStore(configVersionOf(repository), new(Once[[]string]))
	// If the configuration cannot be read, or ctx has ended, the command itself will say so.
	keys, _ := lookup.(*Once[[]string]).Ask(ctx, query.Records)
	var names []string
	for _, key := range keys {
		names = append(names, strings.TrimSuffix(strings.TrimPrefix(key, "hook."), ".event"))
	}
	return slices.Compact(names)
}

// commonDirOf leads from a linked checkout's git directory to the repository's.
func commonDirOf(gitDir string) string {
	parent := filepath.Dir(gitDir)
	if filepath.Base(parent) == "worktrees" {
		return filepath.Dir(parent)
	}
	return gitDir
}

// Set adds a setting whose key may hold "=", which [Command.Config] would split at.
func (c *Command) Set(key, value string) *Command {
	variable := fmt.Sprintf("DECKENT_GIT_SETTING_%d", len(c.env))
	return c.Setenv(variable + "=" + value).Options("--config-env=" + key + "=" + variable)
}
