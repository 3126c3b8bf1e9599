package remote

import (
	"context"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// Credential returns the login that git has for a URL: the URL's own, or that of the user's
// credential helper. It asks nobody, and stores nothing. The password is empty if there is none.
func (r Remote) Credential(ctx context.Context, url string) (user, password string) {
	if strings.ContainsAny(url, "\r\n") {
		return "", "" // it would add a line to the question
	}
	lines, _ := gitcmd.InRepo(r.CommonDir, "credential", "fill").
		Config("credential.interactive=false").
		Setenv("GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never").Setenv(r.Tokens...).
		Input("url=" + url + "\n\n").Lines(ctx) // git fails if it has none
	for _, line := range lines {
		switch name, value, _ := strings.Cut(line, "="); name {
		case "username":
			user = value
		case "password":
			password = value
		}
	}
	return user, password
}
