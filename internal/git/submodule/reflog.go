package submodule

import (
	"context"
	"regexp"
	"strconv"
)

// ourMove is what a clone's reflog says when git-deckent has moved it.
const ourMove = "deckent: follow the gitlink"

// reflogEntry is one move of HEAD.
type reflogEntry struct {
	commit string
	when   int64 // in seconds since 1970
	reason string
}

var reflogLine = regexp.MustCompile(`^(\w+) HEAD@\{(\d+)\} (.*)`)

// reflog lists the moves of the clone's HEAD, newest first.
func (c Clone) reflog(ctx context.Context) ([]reflogEntry, error) {
	lines, err := c.git("log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H %gD %gs", "HEAD", "--").Lines(ctx)
	var entries []reflogEntry
	for _, line := range lines {
		if parts := reflogLine.FindStringSubmatch(line); parts != nil {
			when, _ := strconv.ParseInt(parts[2], 10, 64)
			entries = append(entries, reflogEntry{commit: parts[1], when: when, reason: parts[3]})
		}
	}
	return entries, err
}
