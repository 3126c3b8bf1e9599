package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Launch is a request to start a sprint whose caller did not wait for the
// planning. Until it has a SprintID or a Problem, its starter holds the lock
// that is named for its ID.
type Launch struct {
	ID       string `json:"id"`
	SprintID string `json:"sprintId,omitempty"`
	Problem  string `json:"problem,omitempty"`
}

func launchFile(id string) string { return filepath.Join("launches", id+".json") }

// NewLaunchID returns an id that no launch has, as in "job-1710768000000".
func (s *Store) NewLaunchID() string {
	for stamp := time.Now().UnixMilli(); ; stamp++ {
		id := fmt.Sprint("job-", stamp)
		if _, err := os.Lstat(s.Path(launchFile(id))); err != nil {
			return id
		}
	}
}

// WriteLaunch stores a launch.
func (s *Store) WriteLaunch(launch *Launch) error {
	return s.writeJSON(launchFile(launch.ID), launch, true)
}

// Launch reads a launch.
func (s *Store) Launch(id string) (*Launch, error) {
	if _, err := strconv.ParseUint(strings.TrimPrefix(id, "job-"), 10, 64); err == nil {
		if launch, err := readJSON[Launch](s, launchFile(id)); !errors.Is(err, fs.ErrNotExist) {
			return launch, err
		}
	}
	return nil, Refuse("there is no job %s", id).Because(ErrNotFound)
}
