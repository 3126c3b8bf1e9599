package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// ErrBusy reports that another process is working on the same thing.
var ErrBusy = errors.New("busy")

// Lock is held by one holder at a time. The system frees it when its process
// dies, which makes it the proof that the process lives.
type Lock struct {
	file *flock.Flock
}

// Release frees the lock. It may be called more than once.
func (l *Lock) Release() { _ = l.file.Close() }

func (s *Store) flock(name string) *flock.Flock {
	return flock.New(s.Path("flocks", name), flock.SetPermissions(0o600))
}

// Lock waits for the named lock until ctx ends.
func (s *Store) Lock(ctx context.Context, name string) (*Lock, error) {
	if err := s.MakeDir("flocks"); err != nil {
		return nil, fmt.Errorf("lock %s: %w", name, err)
	}
	file := s.flock(name)
	// A free lock is taken even if a slow machine has used up the time.
	if locked, _ := file.TryLock(); locked {
		return &Lock{file}, nil
	}
	if _, err := file.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock %s: %w", name, err)
	}
	return &Lock{file}, nil
}

// TryLock takes the named lock, or fails with ErrBusy after the timeout. A process
// that only looks holds a lock for an instant, so even a short timeout tells it
// from one that works.
func (s *Store) TryLock(name string, timeout time.Duration) (*Lock, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	lock, err := s.Lock(ctx, name)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrBusy
	}
	return lock, err
}

// Held reports whether some live process holds the named lock. In doubt it
// says yes, so that nobody is given up for dead by mistake.
func (s *Store) Held(name string) bool {
	file := s.flock(name)
	if _, err := os.Stat(file.Path()); errors.Is(err, fs.ErrNotExist) {
		return false
	}
	defer file.Close()
	free, _ := file.TryRLock()
	return !free
}

// LockTask takes the lock that whatever changes a task must hold.
func (s *Store) LockTask(id TaskID) (*Lock, error) {
	lock, err := s.TryLock(id.Name(), 2*time.Second)
	if errors.Is(err, ErrBusy) {
		return nil, Refuse("task %s is busy in another process", id).Because(ErrBusy).
			WithHint("wait for it with 'git deckent wait %s', or stop it with 'git deckent kill %[1]s'", id)
	}
	return lock, err
}

// locked runs one short read-modify-write under the named lock.
func (s *Store) locked(name string, change func() error) error {
	lock, err := s.TryLock(name+".record", time.Minute)
	if err != nil {
		return fmt.Errorf("update %s: %w", name, err)
	}
	defer lock.Release()
	return change()
}
