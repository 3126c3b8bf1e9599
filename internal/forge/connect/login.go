package connect

import (
	"context"
	"encoding/base64"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/internal/forge/transport"
	"github.com/git-deckent/git-deckent/internal/git/remote"
	"github.com/git-deckent/git-deckent/state"
)

// The variables that may hold a token, in the order in which they are tried.
var (
	gitHubVariables     = []string{"GH_TOKEN", "GITHUB_TOKEN"}
	enterpriseVariables = []string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
	giteaVariables      = []string{"GITEA_TOKEN", "FORGEJO_TOKEN"}
)

// The other places from which a login may come.
const (
	fromGH  = "gh auth token"
	fromGit = "git credential"
)

// taken keeps the tokens for a process that connects more than once.
var taken sync.Map

// takeTokens moves the tokens out of the environment, and returns them as NAME=VALUE.
func takeTokens() (entries []string) {
	for _, name := range slices.Concat(gitHubVariables, enterpriseVariables, giteaVariables) {
		if value := strings.TrimSpace(os.Getenv(name)); value != "" {
			taken.Store(name, name+"="+value)
		}
		_ = os.Unsetenv(name)
		if entry, found := taken.Load(name); found {
			entries = append(entries, entry.(string))
		}
	}
	return entries
}

// findLogin takes the first login that the user has for the site.
func (s *site) findLogin(ctx context.Context, base remote.Remote) (transport.Login, error) {
	remedy := s.howToLogIn()
	for _, name := range s.variables() {
		for _, entry := range base.Tokens {
			if token, found := strings.CutPrefix(entry, name+"="); found {
				return bearer(token, name, state.Say("set %s to a token that may write to the repository", name))
			}
		}
	}
	if s.isGitHub {
		token, err := exec.CommandContext(ctx, "gh", "auth", "token", "--hostname", s.pages.Host).Output()
		if text := strings.TrimSpace(string(token)); err == nil && text != "" {
			return bearer(text, fromGH, remedy)
		}
	}

	// The remote's own URL may hold the login, or a path by which a helper chooses one.
	asked := s.pages.String()
	if strings.HasPrefix(base.URL, s.pages.Scheme+"://") {
		asked = base.URL
	}
	user, password := base.Credential(ctx, asked)
	switch {
	case password == "":
		return transport.Login{}, s.noLogin()
	case s.isGitHub:
		return bearer(password, fromGit, remedy)
	}
	// Gitea takes a password or a token in this form.
	header := "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
	return transport.Login{Header: header, Source: fromGit, Remedy: remedy}, nil
}

func (s *site) noLogin() error {
	refusal := state.Refuse("you have no login for %s", s.pages.Host).Because(forge.ErrLogin)
	refusal.Next = s.howToLogIn()
	return refusal
}

func (s *site) howToLogIn() state.Message {
	variable := s.variables()[0]
	if s.isGitHub {
		return state.Say("type 'gh auth login --hostname %s', or set %s to a token that may write to the repository", s.pages.Host, variable)
	}
	return state.Say("set %s to a token that may write to the repository", variable)
}

func (s *site) variables() []string {
	switch {
	case !s.isGitHub:
		return giteaVariables
	case s.pages.Host == gitHubHost:
		return gitHubVariables
	}
	return slices.Concat(enterpriseVariables, gitHubVariables)
}

func bearer(token, source string, remedy state.Message) (transport.Login, error) {
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		refusal := state.Refuse("the token from %s has a space, or a character that no token has", source).Because(forge.ErrLogin)
		refusal.Next = remedy
		return transport.Login{}, refusal
	}
	return transport.Login{Header: "Bearer " + token, Source: source, Remedy: remedy}, nil
}
