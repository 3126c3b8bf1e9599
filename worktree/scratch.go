package worktree

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/postcheckout"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// scratchFile, in a scratch checkout's git directory, holds its scratchNote.
const scratchFile = "deckent-scratch.json"

// scratchNote says how a scratch checkout was prepared.
type scratchNote struct {
	// Recipe is a hash of everything that set-up depends on.
	Recipe string `json:"recipe"`
	// Made lists what preparing added to the commit's files.
	Made []string `json:"made"`
}

// Scratch is a reusable checkout in which checks run. It holds all the files of
// a commit and what preparing adds to them, and nothing that is anyone's work.
type Scratch struct {
	// Dir is the checkout's folder. [Scratch.Load] may change it.
	Dir string

	manager  *Manager
	lock     *state.Lock
	checkout *gitops.Checkout
}

// TakeScratch waits for one of the max_parallel_checks scratch checkouts.
func (m *Manager) TakeScratch(ctx context.Context, root string, slots int) (*Scratch, error) {
	for slot := 0; ; slot = (slot + 1) % max(slots, 1) {
		name := fmt.Sprintf("check-%d", slot+1)
		lock, err := m.store.TryLock(name, 10*time.Millisecond)
		if err == nil {
			dir := filepath.Join(root, "."+name+"-"+state.RepoKey(m.repo.CommonDir))
			return &Scratch{Dir: dir, manager: m, lock: lock}, nil
		} else if !errors.Is(err, state.ErrBusy) {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Release lets another use the checkout.
func (s *Scratch) Release() { s.lock.Release() }

// Checkout returns the checkout that [Scratch.Load] has filled.
func (s *Scratch) Checkout() *gitops.Checkout { return s.checkout }

// Load makes the checkout hold the commit, prepared as a task's would be from
// home. Submodules are cloned from those under source. It calls setup only if
// what earlier set-up left cannot be used again.
func (s *Scratch) Load(ctx context.Context, commit, home, source string, settings *config.Config, setup func() error) error {
	m := s.manager
	if err := s.followRoot(settings, home); err != nil {
		return err
	}
	recipe, err := m.recipe(ctx, commit, home, settings)
	if err != nil {
		return err
	}
	reused := s.reuse(ctx, commit, recipe)
	if reused {
		return nil
	}

	s.checkout, err = m.addDetached(ctx, s.Dir, commit)
	if err != nil {
		return err
	}
	setupFollows := func() bool { return len(settings.Worktree.Setup) > 0 }
	if _, err := m.fill(ctx, s.checkout, commit, home, source, setupFollows); err != nil {
		return err
	}
	if setupFollows() {
		if err := setup(); err != nil {
			return err
		}
		if err := postcheckout.RunPostponed(ctx, s.checkout, home); err != nil {
			return err
		}
		if err := s.reset(ctx, commit); err != nil {
			return err
		}
	}
	made, err := s.checkout.UntrackedPaths(ctx)
	if err != nil {
		return err
	}
	note, err := json.Marshal(scratchNote{recipe, made})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(s.checkout.GitDir, scratchFile), note, 0o600)
}

// followRoot moves Dir to where new worktrees go today. The root in a task's
// record may since have become a place where tools are misled.
func (s *Scratch) followRoot(settings *config.Config, home string) error {
	m := s.manager
	if settings.Worktree.Root == "auto" && filepath.Dir(s.Dir) != filepath.Join(m.repo.MainDir, ".agentdeck", "worktrees") {
		return nil // it is outside already, or the caller has chosen it
	}
	root, err := m.Root(settings, home)
	if err == nil {
		s.Dir = filepath.Join(root, filepath.Base(s.Dir))
	}
	return err
}

// reset detaches first, in case a check has switched to someone's branch.
func (s *Scratch) reset(ctx context.Context, commit string) error {
	if err := s.checkout.Detach(ctx, commit); err != nil {
		return err
	}
	return s.checkout.Reset(ctx, commit)
}

// reuse switches the checkout to the commit and removes what earlier checks
// wrote. In any doubt it reports false.
func (s *Scratch) reuse(ctx context.Context, commit, recipe string) bool {
	var err error
	s.checkout, err = s.manager.repo.CheckoutAt(s.Dir)
	if err != nil || s.checkout.Sparse(ctx) {
		return false
	}
	if operation, err := s.checkout.Operation(ctx); err != nil || operation != "" {
		return false
	}
	var note scratchNote
	data, err := os.ReadFile(filepath.Join(s.checkout.GitDir, scratchFile))
	if err != nil {
		return false
	}
	if err := json.Unmarshal(data, &note); err != nil || note.Recipe != recipe {
		return false
	}
	if err := s.reset(ctx, commit); err != nil {
		return false
	}
	untracked, err := s.checkout.UntrackedPaths(ctx)
	if err != nil {
		return false
	}
	for _, name := range untracked {
		prepared := slices.ContainsFunc(note.Made, func(made string) bool {
			return name == made || strings.HasSuffix(made, "/") && strings.HasPrefix(name, made)
		})
		if prepared {
			continue
		}
		if err := removeTree(filepath.Join(s.Dir, name)); err != nil {
			return false
		}
	}
	return !slices.ContainsFunc(note.Made, func(made string) bool { return !exists(filepath.Join(s.Dir, made)) })
}

// recipe hashes what preparing a checkout of the commit depends on.
func (m *Manager) recipe(ctx context.Context, commit, home string, settings *config.Config) (string, error) {
	entries, err := m.repo.ListTree(ctx, commit)
	if err != nil {
		return "", err
	}
	included, _, err := m.includedFiles(ctx, home)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%q\n", settings.Worktree.Setup)
	for _, entry := range entries {
		name := path.Base(entry.Path)
		_, isLockfile := lockfiles[name]
		if entry.Submodule || name == ".gitattributes" || isLockfile && len(settings.Worktree.Setup) > 0 {
			fmt.Fprintln(hash, entry.Path, entry.ID)
		}
	}
	for _, name := range included {
		if info, err := os.Lstat(filepath.Join(home, name)); err == nil {
			fmt.Fprintln(hash, name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}

// DropScratch deletes the scratch checkouts that nobody is using.
func (m *Manager) DropScratch(ctx context.Context) error {
	worktrees, err := m.Worktrees(ctx)
	for _, candidate := range worktrees {
		name, ours := strings.CutSuffix(filepath.Base(candidate.Dir), "-"+state.RepoKey(m.repo.CommonDir))
		if !ours || !strings.HasPrefix(name, ".check-") {
			continue
		}
		lock, lockErr := m.store.TryLock(name[1:], 10*time.Millisecond)
		if lockErr != nil {
			continue // a check is using it
		}
		err = errors.Join(err, m.discard(ctx, candidate.Dir))
		lock.Release()
	}
	return err
}
