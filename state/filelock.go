package state

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// LockInfo is a worker's claim on one file of the repository. It is advisory:
// it keeps others from taking the lock, not from writing.
type LockInfo struct {
	FilePath      string    `json:"filePath"`
	OwnerWorkerID string    `json:"ownerWorkerId"`
	AcquiredAt    time.Time `json:"acquiredAt"`
	TaskID        TaskID    `json:"taskId"`
}

// LockError reports a file that another task holds. It is an [ErrBusy].
type LockError struct {
	Holder LockInfo
}

func (e *LockError) Error() string { return e.Unwrap().Error() }

func (e *LockError) Unwrap() error {
	return Refuse("%s is locked by %s, for task %s", e.Holder.FilePath, e.Holder.OwnerWorkerID, e.Holder.TaskID).Because(ErrBusy).
		WithHint("work on another file, or wait for this one with 'git deckent worker lock --wait'")
}

// lockPath spells a path below the top of the repository in one way.
func lockPath(file string) (string, error) {
	clean := path.Clean(strings.ReplaceAll(file, `\`, "/"))
	if clean == "." || !filepath.IsLocal(clean) {
		return "", Refuse("%q is not a file inside the repository", file).WithHint("name a file below its top folder")
	}
	return clean, nil
}

// lockFile names a path's lock. Slashes become "__", so an underscore that
// could be taken for part of one is escaped, as is what a file system may refuse.
func lockFile(file string) string {
	joins := func(i int) bool { return i >= 0 && i < len(file) && (file[i] == '_' || file[i] == '/') }
	var name strings.Builder
	for i, c := range []byte(file) {
		switch {
		case c == '/':
			name.WriteString("__")
		case c == '_' && (joins(i-1) || joins(i+1)), c < ' ', strings.IndexByte(`%:*?"<>|`, c) >= 0:
			fmt.Fprintf(&name, "%%%02X", c)
		default:
			name.WriteByte(c)
		}
	}
	short := name.String()
	if len(short) > 240 {
		short = fmt.Sprintf("%s%%-%x", strings.ToValidUTF8(short[:160], ""), sha256.Sum256([]byte(file)))
	}
	return filepath.Join("locks", short+".lock")
}

// atWork reports whether a task may hold locks: it runs, or is someone's to work on by hand.
func (s *Store) atWork(task *Task) bool {
	if task.State.Active() {
		return s.Held(task.ID.Name())
	}
	return task.State == Open || task.State == Todo && task.AssignedWorker != ""
}

func (s *Store) readLock(name string) *LockInfo {
	if lock, err := readJSON[LockInfo](s, name); err == nil && lock.FilePath != "" {
		return lock
	}
	return nil
}

// ownLocks returns the task's lock on each file, or nil where the file is free:
// a lock that is damaged, or whose task is no longer at work, holds nothing.
func (s *Store) ownLocks(id TaskID, files []string) (paths []string, own []*LockInfo, err error) {
	for _, file := range files {
		file, err = lockPath(file)
		if err != nil {
			return nil, nil, err
		} else if slices.Contains(paths, file) {
			continue
		}
		lock := s.readLock(lockFile(file))
		if lock != nil && lock.TaskID != id {
			holder, err := s.Task(lock.TaskID)
			if err != nil && !errors.Is(err, ErrNotFound) {
				return nil, nil, err // it may well be at work
			}
			if err == nil && s.atWork(holder) {
				return nil, nil, &LockError{*lock}
			}
			lock = nil
		}
		paths = append(paths, file)
		own = append(own, lock)
	}
	return paths, own, nil
}

// LockFiles locks all of the files for a task's worker, or fails with a
// [LockError] and locks none. A lock that the task has already stays as it is.
func (s *Store) LockFiles(id TaskID, files ...string) (locks []LockInfo, err error) {
	err = s.locked("locks", func() error {
		task, err := s.Task(id)
		if err != nil {
			return err
		} else if !s.atWork(task) {
			return Refuse("task %s is %s and no worker is at work on it, so it can hold no lock", id, task.State).
				WithHint("lock files from inside a run, in an open task, or after 'git deckent worker claim'")
		}
		paths, own, err := s.ownLocks(id, files)
		for i, lock := range own {
			if lock == nil {
				lock = &LockInfo{FilePath: paths[i], OwnerWorkerID: task.WorkerID(), AcquiredAt: time.Now().UTC(), TaskID: id}
				if err := s.writeJSON(lockFile(paths[i]), lock, false); err != nil {
					return err
				}
			}
			locks = append(locks, *lock)
		}
		return err
	})
	return locks, err
}

// UnlockFiles releases a task's locks on the files, and says how many there
// were. If another task holds one, it fails with a [LockError] and releases none.
func (s *Store) UnlockFiles(id TaskID, files ...string) (released int, err error) {
	err = s.locked("locks", func() error {
		paths, own, err := s.ownLocks(id, files)
		for i, lock := range own {
			if lock != nil {
				released++
				err = errors.Join(err, removeIfThere(s.Path(lockFile(paths[i]))))
			}
		}
		return err
	})
	return released, err
}

// ReleaseLocks deletes the file locks that are damaged or that keep does not
// want, and says how many. A nil keep wants none.
func (s *Store) ReleaseLocks(keep func(LockInfo) bool) (released int, err error) {
	if names, err := s.names("locks", "", ".lock"); len(names) == 0 {
		return 0, err
	}
	err = s.locked("locks", func() error {
		names, err := s.names("locks", "", ".lock")
		for _, name := range names {
			name = filepath.Join("locks", name+".lock")
			if lock := s.readLock(name); lock == nil || keep == nil || !keep(*lock) {
				if err := removeIfThere(s.Path(name)); err != nil {
					return err
				}
				released++
			}
		}
		return err
	})
	return released, err
}

// FileLock returns the lock on a file, or nil if it has none or a damaged one.
func (s *Store) FileLock(file string) *LockInfo {
	file, err := lockPath(file)
	if err != nil {
		return nil
	}
	return s.readLock(lockFile(file))
}

// FileLocks lists the locks that can be read, by path.
func (s *Store) FileLocks() ([]LockInfo, error) {
	names, err := s.names("locks", "", ".lock")
	locks := []LockInfo{}
	for _, name := range names {
		if lock := s.readLock(filepath.Join("locks", name+".lock")); lock != nil {
			locks = append(locks, *lock)
		}
	}
	slices.SortFunc(locks, func(a, b LockInfo) int { return strings.Compare(a.FilePath, b.FilePath) })
	return locks, err
}
