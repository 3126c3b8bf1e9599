package connect

import (
	"context"
	"os"
	"os/exec"
	"strings"

	"github.com/git-deckent/git-deckent/state"
)

// Survey says where the login for the forge would come from, or refuses if there is no such place.
// It starts no program but git, and sends nothing, so its answer is empty unless the remote's name or forge.kind tells the forge.
func Survey(ctx context.Context, request Request) (state.Message, error) {
	connection, err := findRemotes(ctx, request)
	if err != nil {
		return state.Message{}, nil // a project needs no remote
	}
	remote := parseAddress(connection.Base.URL)
	if remote.site == nil || request.Kind == "none" {
		return state.Message{}, nil
	}
	found := gitHubAt(remote)
	if request.Kind == "gitea" || request.Kind == "forgejo" {
		found = &site{pages: remote.site}
	} else if found == nil {
		return state.Message{}, nil
	}

	settings, err := request.Repo.Config(ctx)
	if err != nil {
		return state.Message{}, err
	}
	source := found.likelySource(settings)
	if source == "" {
		return state.Message{}, found.noLogin()
	}
	return state.Say("'pr' would take its login for %s from %s", found.pages.Host, source), nil
}

// likelySource names the first place in which findLogin could find a login.
func (s *site) likelySource(gitSettings map[string]string) string {
	for _, name := range s.variables() {
		if strings.TrimSpace(os.Getenv(name)) != "" {
			return name
		}
	}
	if _, err := exec.LookPath("gh"); err == nil && s.isGitHub {
		return fromGH
	}
	for key, value := range gitSettings {
		if strings.HasPrefix(key, "credential.") && strings.HasSuffix(key, ".helper") && value != "" {
			return fromGit
		}
	}
	return ""
}
