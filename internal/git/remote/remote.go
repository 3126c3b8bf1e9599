// Package remote fetches from and pushes to the user's remotes, with the user's own git settings and logins.
package remote

// Remote is one of a repository's remotes.
type Remote struct {
	// CommonDir is the repository's git directory, and Name the remote's name in it.
	CommonDir, Name string
	// URL is where it is, after git's insteadOf rules.
	URL string
	// Tokens has the variables, each as NAME=VALUE, that a credential helper may need and no other child gets.
	Tokens []string
}
