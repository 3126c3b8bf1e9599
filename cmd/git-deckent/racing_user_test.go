//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
)

// cue tells the user when to start committing. A loop that never rested would
// keep every landing out, and one that rested blindly would miss the moment.
type cue int

const (
	mainMoves cue = iota
	indexIsLocked
	mainIsLocked
	rightAway
)

// cueFor has five cues in its cycle, so that each meets each of the three ways to commit.
func cueFor(round int) cue {
	return []cue{mainMoves, indexIsLocked, mainMoves, mainIsLocked, rightAway}[round%5]
}

// waysToCommit treat the index differently, so each can go wrong in its own way.
var waysToCommit = []wayToCommit{
	{addFirst: true},
	{args: []string{"-a"}},
	{args: []string{"mine"}},
}

type wayToCommit struct {
	addFirst bool
	args     []string
}

// committer is a user who commits the file "mine" while git-deckent works.
type committer struct {
	playground
	text    string // all that they have written
	commits []userCommit
	made    int
	failed  int
}

// userCommit is a commit that git said it had made.
type userCommit struct{ subject, command string }

// commitDuring runs git with args. From the cue on, the user commits in a loop.
func (c *committer) commitDuring(when cue, round int, args ...string) answer {
	way := waysToCommit[round%len(waysToCommit)]
	// With the first edit ready, the first commit follows the cue as closely as it can.
	c.edit(way)
	cued := c.watch(when)

	var ended atomic.Bool
	var user sync.WaitGroup
	user.Go(func() {
		for !cued() && !ended.Load() {
			time.Sleep(100 * time.Microsecond)
		}
		// A few commits cover the moment; more would only cost time.
		for len(c.commits) < 3 {
			c.commit(way)
			if ended.Load() {
				return
			}
			c.edit(way)
		}
	})
	got := c.try(c.repo, "git", args...)
	ended.Store(true)
	user.Wait()
	return got
}

// watch returns a function that tells whether the cue has come. It looks at
// git's files, since asking git would take longer than the moment lasts.
func (c *committer) watch(when cue) func() bool {
	index := filepath.Join(c.repo, ".git", "index")
	branch := filepath.Join(c.repo, ".git", "refs", "heads", "main")
	// Newer gits may keep their branches in a table instead.
	if table := filepath.Join(c.repo, ".git", "reftable", "tables.list"); fileIsThere(table) {
		branch = table
	}
	before, _ := os.ReadFile(branch)
	return func() bool {
		// A lock can come and go unseen, so a move of main is always a cue.
		now, _ := os.ReadFile(branch)
		return string(now) != string(before) || when == rightAway ||
			when == indexIsLocked && fileIsThere(index+".lock") ||
			when == mainIsLocked && fileIsThere(branch+".lock")
	}
}

func fileIsThere(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// edit adds a line to the user's file, and stages it if this way to commit needs that.
func (c *committer) edit(way wayToCommit) {
	line := fmt.Sprintln("edit", strings.Count(c.text, "\n"))
	c.text += line
	// Appending, unlike writing it all anew, cannot hide that an earlier line was lost.
	file, err := os.OpenFile(filepath.Join(c.repo, "mine"), os.O_APPEND|os.O_WRONLY, 0)
	if !assert.NoError(c.t, err) {
		return
	}
	defer file.Close()
	_, err = file.WriteString(line)
	assert.NoError(c.t, err)
	if way.addFirst {
		c.try(c.repo, "git", "add", "mine") // it may find the index locked
	}
}

func (c *committer) commit(way wayToCommit) {
	subject := fmt.Sprint("Mine ", c.made+c.failed)
	args := append([]string{"commit", "-m", subject}, way.args...)
	if !c.try(c.repo, "git", args...).ok {
		c.failed++
		return
	}
	c.made++
	c.commits = append(c.commits, userCommit{subject: subject, command: "git " + strings.Join(args, " ")})
}

// takeCommits returns the commits made since it was last called.
func (c *committer) takeCommits() []userCommit {
	commits := c.commits
	c.commits = nil
	return commits
}
