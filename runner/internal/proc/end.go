package proc

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"time"
)

const (
	// killWaitLimit bounds the wait for a process stuck in the kernel.
	killWaitLimit = 5 * time.Second
	maxEndPoll    = 50 * time.Millisecond
)

// end signals what find returns until it returns nothing, and counts the processes signalled.
func end(find func(table) []entry, grace time.Duration) int {
	signalled := map[ID]bool{}
	forbidden := map[ID]bool{}
	forceAt := time.Now().Add(grace)
	var giveUpAt time.Time

	for pause := time.Millisecond; ; pause = min(2*pause, maxEndPoll) {
		members := slices.DeleteFunc(find(readTable()), func(e entry) bool { return forbidden[e.ID] })
		now := time.Now()
		if len(members) == 0 || (!giveUpAt.IsZero() && now.After(giveUpAt)) {
			return len(signalled)
		}
		first := len(signalled) == 0
		force := !first && !now.Before(forceAt)
		if force && giveUpAt.IsZero() {
			giveUpAt = now.Add(killWaitLimit)
		}
		alive := map[int]bool{}
		for _, e := range members {
			alive[e.PID] = true
		}
		// Parents go first, so that none sees its child die and carries on with the next.
		slices.SortFunc(members, byAge)
		for _, e := range members {
			// A newcomer whose parent lives is probably that parent's clean-up: let it work.
			if !first && !force && (signalled[e.ID] || alive[e.parent]) {
				continue
			}
			err := signalProcess(e.ID, force)
			if errors.Is(err, os.ErrPermission) {
				forbidden[e.ID] = true
			} else if err == nil {
				signalled[e.ID] = true
			}
		}
		time.Sleep(pause)
	}
}

func byAge(a, b entry) int {
	return cmp.Or(cmp.Compare(a.Started, b.Started), cmp.Compare(a.PID, b.PID))
}
