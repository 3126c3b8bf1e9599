package testforge

import (
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"testing"

	"code.gitea.io/sdk/gitea"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// Gitea is a [Site] on a real Gitea. It belongs to an organisation. Developer
// may write as a collaborator and Colleague through a team, and neither administers it.
type Gitea struct {
	*giteaServer
	Owner, Repo string
}

var giteaSites atomic.Int64

// NewGitea is [StartGitea] for a test, which it skips without the program, or with -short.
func NewGitea(t testing.TB) *Gitea {
	t.Helper()
	testrepo.SkipIfShort(t)
	_, missing := os.Stat(giteaProgram)
	testrepo.SkipWithout(t, missing)
	site, err := StartGitea()
	require.NoError(t, err)
	return site
}

// StartGitea makes a repository. The first call starts the server, which ends with this process.
func StartGitea() (*Gitea, error) {
	server, err := sharedGitea()
	if err != nil {
		return nil, err
	}
	g := &Gitea{server, organisation, fmt.Sprint("project-", giteaSites.Add(1))}
	owner := g.As(Owner)
	if _, _, err := owner.CreateOrgRepo(g.Owner, gitea.CreateRepoOption{Name: g.Repo, DefaultBranch: "main"}); err != nil {
		return nil, err
	}
	if _, err := owner.AddTeamRepository(g.writers, g.Owner, g.Repo); err != nil {
		return nil, err
	}
	_, err = owner.AddCollaborator(g.Owner, g.Repo, Developer, gitea.AddCollaboratorOption{Permission: new(gitea.AccessModeWrite)})
	return g, err
}

// URL implements [Site].
func (g *Gitea) URL() string { return g.url }

// Path implements [Site].
func (g *Gitea) Path() string { return g.Owner + "/" + g.Repo }

// TokenOf implements [Site].
func (g *Gitea) TokenOf(login string) string { return g.tokens[login] }

// Problems is empty: the real server is its own description.
func (g *Gitea) Problems() []string { return nil }

// AwaitFirstPush returns once Gitea has noticed that the repository is no longer empty. Until then it has no pull requests.
func (g *Gitea) AwaitFirstPush() error {
	return retry(func() error {
		repository, _, err := g.As(Owner).GetRepo(g.Owner, g.Repo)
		if err == nil && repository.Empty {
			return fmt.Errorf("%s is empty", g.Path())
		}
		return err
	})
}

// Fork implements [Site].
func (g *Gitea) Fork(login string) (string, error) {
	fork, _, err := g.As(login).CreateFork(g.Owner, g.Repo, gitea.CreateForkOption{})
	if err != nil {
		return "", err
	}
	return fork.FullName, nil
}

// Protect implements [Site].
func (g *Gitea) Protect(pattern string) error {
	_, _, err := g.As(Owner).CreateBranchProtection(g.Owner, g.Repo, gitea.CreateBranchProtectionOption{RuleName: pattern})
	return err
}

// OpenIssue implements [Site].
func (g *Gitea) OpenIssue(login, title, body string) (int, error) {
	issue, _, err := g.As(login).CreateIssue(g.Owner, g.Repo, gitea.CreateIssueOption{Title: title, Body: body})
	if err != nil {
		return 0, err
	}
	return int(issue.Index), nil
}

// Label implements [Site]. Gitea refuses it to Stranger.
func (g *Gitea) Label(login string, issue int, name string) error {
	label, err := g.findOrMakeLabel(name)
	if err != nil {
		return err
	}
	_, _, err = g.As(login).AddIssueLabels(g.Owner, g.Repo, int64(issue), gitea.IssueLabelsOption{Labels: []int64{label.ID}})
	return err
}

func (g *Gitea) findOrMakeLabel(name string) (*gitea.Label, error) {
	labels, err := everyPage(func(page gitea.ListOptions) ([]*gitea.Label, *gitea.Response, error) {
		return g.As(Owner).ListRepoLabels(g.Owner, g.Repo, gitea.ListLabelsOptions{ListOptions: page})
	})
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(labels, func(label *gitea.Label) bool { return label.Name == name }); i >= 0 {
		return labels[i], nil
	}
	label, _, err := g.As(Owner).CreateLabel(g.Owner, g.Repo, gitea.CreateLabelOption{Name: name, Color: "#00aabb"})
	return label, err
}

// IssueIsOpen implements [Site].
func (g *Gitea) IssueIsOpen(number int) (bool, error) {
	issue, _, err := g.As(Owner).GetIssue(g.Owner, g.Repo, int64(number))
	if err != nil {
		return false, err
	}
	return issue.State == gitea.StateOpen, nil
}

// everyPage reads a list until a page is empty.
func everyPage[T any](list func(gitea.ListOptions) ([]T, *gitea.Response, error)) ([]T, error) {
	var all []T
	for page := 1; ; page++ {
		items, _, err := list(gitea.ListOptions{Page: page, PageSize: 50})
		if err != nil || len(items) == 0 {
			return all, err
		}
		all = append(all, items...)
	}
}
