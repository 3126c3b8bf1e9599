package github

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/testdata/testforge"
)

// object is a JSON object. GitHub's have dozens of required fields that say nothing here, and the description checks them all.
type object map[string]any

// with gives one value to all the fields in a list of words.
func (o object) with(value any, fields string) object {
	for field := range strings.FieldsSeq(fields) {
		o[field] = value
	}
	return o
}

// withLinks adds a field NAME_url for each of the names.
func (o object) withLinks(address, names string) object {
	for name := range strings.FieldsSeq(names) {
		o[name+"_url"] = address + "/" + name
	}
	return o
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func (c *call) apiURL(format string, args ...any) string {
	return c.root + "/api/v3/repos/" + c.Path() + "/" + fmt.Sprintf(format, args...)
}

func (c *call) pageURL(format string, args ...any) string {
	return c.root + "/" + c.Path() + "/" + fmt.Sprintf(format, args...)
}

// record adds the fields that nearly everything has.
func (c *call) record(made stamp, kind string, fields object) object {
	found := object{"id": made.id, "node_id": fmt.Sprint("node", made.id), "url": c.apiURL("%s/%d", kind, made.id)}
	maps.Copy(found, fields)
	return found.with(made.at.Format(time.RFC3339), "created_at updated_at")
}

func (c *call) userJSON(login string) object {
	address := c.root + "/api/v3/users/" + login
	kind := "User"
	if login == organisation {
		kind = "Organization"
	}
	return object{
		"login": login, "id": slices.Index(accounts, login) + 1, "node_id": login, "type": kind,
		"url": address, "html_url": c.root + "/" + login, "gravatar_id": "", "site_admin": false,
	}.withLinks(address, "avatar followers following gists starred subscriptions organizations repos events received_events")
}

func (c *call) repositoryJSON(repo *repository) object {
	address := c.root + "/api/v3/repos/" + repo.path()
	page := c.root + "/" + repo.path()
	return c.record(repo.stamp, "", object{
		"name": project, "full_name": repo.path(), "owner": c.userJSON(repo.author), "default_branch": defaultBranch,
		"url": address, "html_url": page, "clone_url": page + ".git", "fork": repo != c.base,
		"has_issues": repo == c.base, "pushed_at": repo.at,
	}).
		with(nil, "description mirror_url homepage language license").
		with(false, "private has_projects has_wiki has_pages has_downloads has_discussions archived disabled").
		with(0, "forks forks_count stargazers_count watchers watchers_count size open_issues open_issues_count subscribers_count network_count").
		withLinks(address, `archive assignees blobs branches collaborators comments commits compare contents contributors
			deployments downloads events forks git git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels
			languages merges milestones notifications pulls releases ssh stargazers statuses subscribers subscription svn tags teams trees`)
}

func (c *call) getMeta() reply {
	return reply{http.StatusOK, object{"verifiable_password_authentication": true, "installed_version": version}}
}

func (c *call) getRepository() reply {
	found := c.repositoryJSON(c.repo)
	if c.repo != c.base {
		found.with(c.repositoryJSON(c.base), "parent source")
	}
	return reply{http.StatusOK, found}
}

func (c *call) getPermission() reply {
	login := c.request.PathValue("username")
	if !canWrite(c.login) {
		return failure(http.StatusForbidden, "Must have push access to view collaborator permission.")
	}
	if !slices.Contains(accounts[1:], login) {
		return failure(http.StatusNotFound, login+" is not a user")
	}
	found := object{"user": c.userJSON(login), "permission": "read", "role_name": "read"}
	switch login {
	case testforge.Developer:
		found.with("admin", "permission role_name")
	case testforge.Colleague:
		found.with("write", "permission").with("maintain", "role_name")
	}
	return reply{http.StatusOK, found}
}
