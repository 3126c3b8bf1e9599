//go:build unix

package main

import (
	"flag"
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

var (
	historyCases = flag.Int("history.cases", 24, "how many histories to draw")
	historySeed  = flag.Uint64("history.seed", 1, "the seed of the first history; each next one adds 1")
)

// ending is one way for a landing to end.
type ending string

const (
	endLanded      ending = "landed"
	endSkipped     ending = "nothing left to land"
	endConflict    ending = "refused for a conflict"
	endPassed      ending = "got past a conflict"
	endJustified   ending = "refused for undone work"
	endSpared      ending = "refused to take back another's change"
	endUnjustified ending = "refused without a reason"
	endOnlyNew     ending = "followed with --only-new"
	endAgain       ending = "followed with --again"
)

// tally counts the endings of all histories.
type tally struct {
	mutex  sync.Mutex
	counts map[ending]int
}

func (c *tally) add(end ending) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.counts[end]++
}

// TestLandingsAgreeWithGitMerge draws histories for three tasks and a user, and
// holds each landing to what "git merge" gives. For a longer search:
//
//	go test ./cmd/git-deckent -run AgreeWithGitMerge -v -timeout 0 -history.cases 2000
//
// history_draw_test.go draws the steps, and history_judge_test.go has the rules.
func TestLandingsAgreeWithGitMerge(t *testing.T) {
	testrepo.SkipIfShort(t)
	path := pathWithBinary(t)
	total := &tally{counts: map[ending]int{}}

	// The group returns once all of its parallel cases have ended.
	t.Run("seed", func(t *testing.T) {
		for i := range *historyCases {
			seed := *historySeed + uint64(i)
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				newHistory(t, path, seed, total).play()
			})
		}
	})

	all := 0
	for _, end := range []ending{endLanded, endSkipped, endConflict, endPassed, endJustified, endSpared, endUnjustified, endOnlyNew, endAgain} {
		t.Logf("%6d %s", total.counts[end], end)
		all += total.counts[end]
	}
	// A handful of landings may well all conflict.
	if all >= 80 {
		assert.GreaterOrEqual(t, total.counts[endLanded], all/3, "too few landings succeed to prove anything")
	}
}
