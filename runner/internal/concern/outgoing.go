package concern

import (
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/runner/internal/message"
	"github.com/git-deckent/git-deckent/runner/internal/redact"
	"github.com/git-deckent/git-deckent/state"
)

// largestOutgoing is the size in bytes of the largest file that is searched before a push.
const largestOutgoing = 32 << 20

// Outgoing finds the credentials that the commits would give away: in their messages, and in each file's name and versions.
// Unlike a review it passes over no kind of file, since what has been pushed cannot be taken back.
func Outgoing(ctx context.Context, store objects.Store, commits []gitops.Commit) (concerns []state.Concern, err error) {
	parents := map[string][]string{}
	var ids []string
	for _, commit := range commits {
		ids = append(ids, commit.ID)
		parents[commit.ID] = commit.Parents
		text := commit.Subject + "\n" + commit.Body
		if len(credentialsIn(text+"\n"+message.Visible(text), "")) > 0 {
			concerns = append(concerns, newConcern(state.ConcernCredential, "", 0, state.Say("the message of commit %.10s", commit.ID)))
		}
	}
	changes, err := store.ChangesBy(ctx, ids)
	if err != nil {
		return nil, err
	}
	for _, commit := range slices.Backward(ids) {
		own := slices.DeleteFunc(slices.Clone(changes), func(c objects.CommitChange) bool { return c.Commit != commit })
		found, err := addedBy(ctx, store, own, len(parents[commit]))
		if err != nil {
			return nil, err
		}
		concerns = append(concerns, found...)
	}
	return concerns, nil
}

// addedBy searches one commit's changes. A line adds nothing if a parent has it in that file, or in one that the commit deletes.
func addedBy(ctx context.Context, store objects.Store, changes []objects.CommitChange, parents int) (concerns []state.Concern, err error) {
	texts, err := textsOf(ctx, store, changes)
	if err != nil {
		return nil, err
	}
	isBinary := map[string]bool{}
	for id, text := range texts {
		if objects.Binary(text) {
			isBinary[id] = true
			texts[id] = readable(text)
		}
	}
	moved := map[string]bool{}
	before := map[string]string{}
	differs := map[string]int{}
	for _, change := range changes {
		differs[change.Path]++
		if change.New.Exists() {
			before[change.Path] += texts[change.Old.ID] + "\n"
			continue
		}
		for _, value := range credentialsIn(texts[change.Old.ID], "") {
			moved[value] = true
		}
	}
	for _, change := range changes {
		if differs[change.Path] < parents { // a merge took the file from a parent as it was
			continue
		}
		differs[change.Path] = -1 // once is enough
		if !change.Old.Exists() && redact.Committed(change.Path) != "" {
			name := message.Redacted(change.Path)
			concerns = append(concerns, newConcern(state.ConcernCredential, name, 0, state.Say("the name of %s in commit %.10s", name, change.Commit)))
			continue
		}
		for _, added := range (lineRule{find: redact.Committed}).hitsIn(texts[change.New.ID], before[change.Path], 0) {
			if moved[added.found] {
				continue
			}
			where := state.Say("%s:%d in commit %.10s", change.Path, added.line, change.Commit)
			if isBinary[change.New.ID] {
				where = state.Say("%s in commit %.10s", change.Path, change.Commit)
			}
			concerns = append(concerns, newConcern(state.ConcernCredential, change.Path, added.line, where))
			break
		}
	}
	return concerns, nil
}

// textsOf reads the versions before and after the changes, but for those that are too large.
func textsOf(ctx context.Context, store objects.Store, changes []objects.CommitChange) (map[string]string, error) {
	var blobs []string
	for _, change := range changes {
		for _, entry := range []objects.Entry{change.Old, change.New} {
			if entry.Exists() && !entry.Submodule() {
				blobs = append(blobs, entry.ID)
			}
		}
	}
	blobs = slices.Compact(slices.Sorted(slices.Values(blobs)))
	sizes, err := store.Sizes(ctx, blobs)
	if err != nil {
		return nil, err
	}
	return store.Blobs(ctx, slices.DeleteFunc(blobs, func(id string) bool { return sizes[id] > largestOutgoing }))
}

// readable returns the longer runs of ASCII in a binary file, one to a line. Without its zero bytes, UTF-16 has such runs too.
func readable(content string) string {
	const shortest = 16
	var lines strings.Builder
	for _, view := range []string{content, strings.ReplaceAll(content, "\x00", "")} {
		for run := range strings.FieldsFuncSeq(view, func(r rune) bool { return r < ' ' || r > '~' }) {
			if len(run) >= shortest {
				lines.WriteString(run + "\n")
			}
		}
	}
	return lines.String()
}
