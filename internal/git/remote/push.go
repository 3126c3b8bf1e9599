package remote

import (
	"context"
	"net/url"
	"strings"
)

// Push is one commit for one of the remote's branches.
type Push struct {
	Branch, Commit string
	// Old is where the remote's branch is known to stand. If it is empty, the branch must not exist.
	Old string
	// Rewrite allows a commit that lacks Old, as long as the branch still stands there.
	Rewrite bool
}

// Push runs the user's pre-push hook in dir, and then sends the one commit and nothing else.
// It returns the link that the server printed, if any.
func (r Remote) Push(ctx context.Context, dir string, push Push) (link string, err error) {
	if err := r.runHook(ctx, dir, push); err != nil {
		return "", err
	}
	ref := "refs/heads/" + push.Branch
	command := r.command(dir, "push", "--porcelain", "--no-verify", "--no-follow-tags", "--recurse-submodules=no")
	command.Set("remote."+r.Name+".mirror", "false")
	if push.Rewrite || push.Old == "" {
		command.Args("--force-with-lease=" + ref + ":" + push.Old)
	}
	report, err := command.Args("--", r.Name, push.Commit+":"+ref).Output(ctx)
	if err != nil {
		return "", explain(err, report)
	}
	return linkIn(command.Stderr()), nil
}

// maxLinkBytes is the length of the longest link that is kept.
const maxLinkBytes = 2000

// linkIn finds the link in what a server printed. One that stands alone on its line wins, since a banner may have others.
func linkIn(stderr string) (link string) {
	for line := range strings.Lines(stderr) {
		said, isServer := strings.CutPrefix(line, "remote:")
		words := strings.Fields(said)
		for _, word := range words {
			switch {
			case !isServer || !isLink(word):
			case len(words) == 1:
				return word
			case link == "":
				link = word
			}
		}
	}
	return link
}

func isLink(word string) bool {
	address, err := url.Parse(word)
	if err != nil || len(word) > maxLinkBytes || strings.ContainsFunc(word, func(r rune) bool { return r > '~' }) {
		return false
	}
	return (address.Scheme == "https" || address.Scheme == "http") && address.Host != "" && address.User == nil
}
