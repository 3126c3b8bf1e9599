package advance

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
)

// signature is the content of an index.lock that is ours. It lets the command
// after a crash tell that lock from one that a running git holds.
const signature = "git deckent is moving this branch. If it was interrupted, 'git deckent list' finishes the move.\n"

// lockTimeout is how long to wait for a git that is at work in the checkout.
const lockTimeout = 2 * time.Second

func lockFile(checkout *gitops.Checkout) string { return filepath.Join(checkout.GitDir, "index.lock") }

func holdsLock(checkout *gitops.Checkout) bool {
	if info, err := os.Lstat(lockFile(checkout)); err != nil || info.Size() != int64(len(signature)) {
		return false
	}
	content, _ := os.ReadFile(lockFile(checkout))
	return string(content) == signature
}

// Blocked reports whether someone else holds the index's lock for longer than a move would wait.
func Blocked(checkout *gitops.Checkout) bool {
	return !eventually(func() bool {
		_, err := os.Lstat(lockFile(checkout))
		return err != nil || holdsLock(checkout)
	})
}

func eventually(done func() bool) bool {
	for deadline := time.Now().Add(lockTimeout); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if done() {
			return true
		}
	}
	return done()
}

// takeLock takes the lock that git itself takes, or keeps the one that an interrupted move left.
func takeLock(checkout *gitops.Checkout) error {
	if holdsLock(checkout) {
		return nil
	}
	signed := filepath.Join(checkout.GitDir, "deckent-lock")
	defer os.Remove(signed)
	if err := os.WriteFile(signed, []byte(signature), 0o666); err != nil {
		return err
	}
	var err error
	taken := eventually(func() bool {
		err = createAs(signed, lockFile(checkout))
		return !errors.Is(err, fs.ErrExist)
	})
	if !taken {
		return fmt.Errorf("another git is at work in %s; if none is running, remove %s", checkout.Dir, lockFile(checkout))
	}
	return err
}

// createAs makes the lock as a link, so that it never exists without its signature.
func createAs(signed, lock string) error {
	err := os.Link(signed, lock)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// This file system has no links.
	file, err := os.OpenFile(lock, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return errors.Join(err, os.Remove(lock))
	}
	if err := os.Rename(signed, lock); err != nil {
		return errors.Join(err, os.Remove(lock))
	}
	return nil
}

func releaseLock(checkout *gitops.Checkout) error {
	if !holdsLock(checkout) {
		return nil
	}
	return os.Remove(lockFile(checkout))
}
