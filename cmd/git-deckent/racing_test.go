//go:build unix

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

var racingLandings = flag.Int("racing.landings", 12, "how many landings race with commits; half as many undos do too")

// landingRace is a checkout in which tasks land while the user commits. The user
// edits only the file "mine". Each task rewrites "theirs", and adds a file.
type landingRace struct {
	playground
	user    *committer
	theirs  string // what main must have in that file
	tasks   int
	refused int
	undone  int
}

// TestLandingsRaceWithCommits checks that a "git commit" at any moment of a
// landing, or of its undoing, either fails or keeps both changes. For a longer run:
//
//	go test ./cmd/git-deckent -run RaceWithCommits -v -racing.landings 200
func TestLandingsRaceWithCommits(t *testing.T) {
	testrepo.SkipIfShort(t)
	t.Parallel()
	r := &landingRace{playground: newPlayground(t, pathWithBinary(t)), theirs: "no task"}
	r.user = &committer{playground: r.playground}
	r.git("init", "-q")
	testrepo.Repo{T: t, Dir: r.repo}.Write("mine", "", "theirs", r.theirs)
	r.git("add", "-A")
	r.git("commit", "-qm", "Start")

	for round := range *racingLandings {
		r.raceLanding(round)
		if round%2 == 0 {
			r.raceUndo(round / 2)
		}
	}
	t.Logf("%d landings and %d undos got through, and %d tries were refused; %d commits were made, and %d failed",
		*racingLandings, r.undone, r.refused, r.user.made, r.user.failed)
	require.NotZero(t, r.undone, "no undo got through")
	require.NotZero(t, r.user.made, "no commit got through")
}

// newTask makes a task that is ready to land. Its ID is also its text, and its new file's name.
func (r *landingRace) newTask() (id string) {
	var task landable
	require.NoError(r.t, json.Unmarshal([]byte(r.git("deckent", "new", "--json")), &task))
	testrepo.Repo{T: r.t, Dir: task.Path}.Write("theirs", task.ID, task.ID, task.ID)
	// A commit lands in another way than uncommitted work does.
	r.tasks++
	if r.tasks%5 < 2 {
		r.gitIn(task.Path, "add", "-A")
		r.gitIn(task.Path, "commit", "-qm", "Work")
	}
	return task.ID
}

func (r *landingRace) raceLanding(round int) {
	id := r.newTask()
	var got answer
	// The user may well win at first. At the later tries, they wait until main has moved.
	for _, when := range []cue{cueFor(round), mainMoves, mainMoves} {
		before := r.git("rev-parse", "main")
		got = r.user.commitDuring(when, round, "deckent", "land", id)
		if got.ok {
			r.theirs = id
		}
		r.requireNothingLost(before, id, got)
		if got.ok {
			r.git("deckent", "clean", "--discard", id)
			return
		}
		r.refused++
	}
	r.t.Fatalf("task %s never landed:\n%s", id, got.stderr)
}

func (r *landingRace) raceUndo(round int) {
	id := r.newTask()
	before := r.git("rev-parse", "main")
	// This landing is left in peace, since a commit on top of it would rule out the undo.
	r.git("deckent", "land", id)
	got := r.user.commitDuring(cueFor(round), round, "deckent", "land", "--undo")
	if got.ok {
		r.undone++
	} else {
		r.refused++
		r.theirs = id
	}
	r.requireNothingLost(before, id, got)
	r.git("deckent", "clean", "--discard", id)
}

// requireNothingLost checks what has happened since main was at the commit before.
func (r *landingRace) requireNothingLost(before, id string, got answer) {
	said := fmt.Sprintf("task %s: git-deckent said:\n%s%s", id, got.stdout, got.stderr)
	require.True(r.t, r.isOnMain(before), "main lost older commits; %s", said)
	for _, commit := range r.user.takeCommits() {
		touched := r.git("log", "--format=", "--name-only", "--grep", "^"+commit.subject+"$", before+"..main")
		require.NotEmpty(r.t, touched, "a commit made by %q has vanished; %s", commit.command, said)
		require.Equal(r.t, "mine", touched, "a commit made by %q touches a task's files; %s", commit.command, said)
	}
	require.Equal(r.t, r.theirs, r.git("show", "main:theirs"), said)
	hasNewFile := r.git("ls-tree", "main", id) != ""
	require.Equal(r.t, r.theirs == id, hasNewFile, "whether main has the task's new file; %s", said)
	require.Equal(r.t, r.user.text, testrepo.Repo{T: r.t, Dir: r.repo}.Read("mine"), "the user's edits are lost; %s", said)
	// A stale index or file would make the user's next commit lose work.
	status := r.git("status", "--porcelain", "--", ":!mine")
	require.Empty(r.t, strings.TrimSpace(status), "the checkout does not match main; %s", said)
}
