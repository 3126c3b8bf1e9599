package project

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state/config"
)

// TryExecutors adds a check for each executor to the result. Unlike [Doctor], it makes containers,
// so the project's commands must have been accepted. Only the executor that tasks get by default is required.
func TryExecutors(ctx context.Context, r *runner.Runner, result *DoctorResult) *DoctorResult {
	settings, err := r.Settings()
	if err != nil {
		return result // another check says so
	}
	names := slices.Sorted(maps.Keys(settings.Executors))
	checks := make([]Check, len(names))
	var trying sync.WaitGroup
	for i, name := range names {
		trying.Go(func() {
			found, err := r.TryExecutor(ctx, settings, name)
			checks[i] = newCheck("executor", strings.EqualFold(name, settings.Executor), found, err)
			checks[i].Message = name + ": " + checks[i].Message
		})
	}
	trying.Wait()
	return resultOf(slices.Concat(result.Checks, checks)...)
}

// worksLocally reports whether a task runs on this machine unless it says otherwise.
func worksLocally(settings *config.Config) bool {
	name, err := settings.ChooseExecutor("")
	return name == "" && err == nil
}
