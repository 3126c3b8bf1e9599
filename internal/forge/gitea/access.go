package gitea

import (
	"context"
	"net/http"
	"slices"
	"strings"

	sdk "code.gitea.io/sdk/gitea"
)

// CanWrite is true only if Gitea's answers prove it. None of them is enough alone:
//   - Only an administrator may ask for another person's permission, and the answer leaves out what a team gives.
//   - The possible assignees include everyone who may write, but also the members of teams that may not.
func (c *client) CanWrite(ctx context.Context, login string) (bool, error) {
	if login == "" {
		return false, nil
	}
	answer, response, err := c.api(ctx).CollaboratorPermission(c.base.Owner, c.base.Repo, login)
	if err == nil && answer != nil && allowsWriting(answer.Permission) {
		return true, nil
	}
	if err := explain(response, err, c.base.String()); err != nil && !isHidden(err) {
		return false, err
	}

	assignees, response, err := c.api(ctx).GetAssignees(c.base.Owner, c.base.Repo)
	if err != nil || !includes(assignees, login) {
		return false, explain(response, err, c.base.String())
	}
	return c.assigneeCanWrite(ctx, login)
}

// assigneeCanWrite is true of one who is in a team that may push, or surely in no team that may not.
func (c *client) assigneeCanWrite(ctx context.Context, login string) (bool, error) {
	teams, response, err := c.api(ctx).GetRepoTeams(c.base.Owner, c.base.Repo)
	if statusOf(response) == http.StatusMethodNotAllowed {
		return true, nil // a person's repository has no teams
	}
	if err := explain(response, err, c.base.String()); isHidden(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if !slices.ContainsFunc(teams, func(team *sdk.Team) bool { return !mayPush(team) }) {
		return true, nil
	}

	inDoubt := false
	for _, team := range teams {
		members, err := c.members(ctx, team)
		switch {
		case isHidden(err): // only its members and the organisation's owners see a team's members
			inDoubt = inDoubt || !mayPush(team)
		case err != nil:
			return false, err
		case includes(members, login) && mayPush(team):
			return true, nil
		case includes(members, login):
			inDoubt = true
		}
	}
	return !inDoubt, nil
}

func (c *client) members(ctx context.Context, team *sdk.Team) ([]*sdk.User, error) {
	return everyPage(c.base.String(), func(user *sdk.User) int64 { return user.ID },
		func(page sdk.ListOptions) ([]*sdk.User, *sdk.Response, error) {
			return c.api(ctx).ListTeamMembers(team.ID, sdk.ListTeamMembersOptions{ListOptions: page})
		})
}

func mayPush(team *sdk.Team) bool {
	administers := team.Permission == sdk.AccessModeAdmin || team.Permission == sdk.AccessModeOwner
	return administers || allowsWriting(sdk.AccessMode(team.UnitsMap[string(sdk.RepoUnitCode)]))
}

func allowsWriting(mode sdk.AccessMode) bool {
	return mode == sdk.AccessModeWrite || mode == sdk.AccessModeAdmin || mode == sdk.AccessModeOwner
}

func includes(users []*sdk.User, login string) bool {
	return slices.ContainsFunc(users, func(user *sdk.User) bool { return strings.EqualFold(loginOf(user), login) })
}
