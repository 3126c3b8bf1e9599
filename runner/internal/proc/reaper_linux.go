package proc

import (
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"
)

// reapPause lets a burst of exits share one reading of the process table.
const reapPause = 200 * time.Millisecond

func becomeReaper() bool {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return false
	}
	exits := make(chan os.Signal, 1)
	signal.Notify(exits, unix.SIGCHLD)
	go func() {
		for range exits {
			reapOrphans()
			time.Sleep(reapPause)
		}
	}()
	return true
}

// reapOrphans waits for each dead orphan by pid. Waiting for any child would
// take exit statuses away from os/exec.
func reapOrphans() {
	t := readTable()
	self := t[os.Getpid()]
	for _, e := range t {
		if e.zombie && isAdopted(e, self) {
			_, _ = unix.Wait4(e.PID, nil, unix.WNOHANG, nil)
		}
	}
}
