package github

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	gh "github.com/google/go-github/v93/github"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/state"
)

// Comments cannot tell which threads are resolved: GitHub's REST API does not say.
func (c *client) Comments(ctx context.Context, number int) ([]forge.Comment, error) {
	onDiff, err := everyPage(func(page gh.ListOptions) ([]*gh.PullRequestComment, *gh.Response, error) {
		return c.api.PullRequests.ListComments(ctx, c.base.Owner, c.base.Repo, number, &gh.PullRequestListCommentsOptions{ListOptions: page})
	})
	if err != nil {
		return nil, explain(err, c.numbered(number))
	}
	// The reviews are read second, so that each comment's review is among them.
	reviews, err := everyPage(func(page gh.ListOptions) ([]*gh.PullRequestReview, *gh.Response, error) {
		return c.api.PullRequests.ListReviews(ctx, c.base.Owner, c.base.Repo, number, &page)
	})
	if err != nil {
		return nil, explain(err, c.numbered(number))
	}
	conversation, err := everyPage(func(page gh.ListOptions) ([]*gh.IssueComment, *gh.Response, error) {
		return c.api.Issues.ListComments(ctx, c.base.Owner, c.base.Repo, number, &gh.IssueListCommentsOptions{ListOptions: page})
	})
	if err != nil {
		return nil, explain(err, c.numbered(number))
	}

	var comments []forge.Comment
	// The user's own token also sees a review that they are still writing.
	unsubmitted := map[int64]bool{}
	for _, review := range reviews {
		comment := reviewOf(review)
		if review.GetState() == "PENDING" {
			unsubmitted[review.GetID()] = true
		} else if comment.Text != "" || comment.Decision != "" {
			comments = append(comments, comment)
		}
	}
	for _, comment := range onDiff {
		if !unsubmitted[comment.GetPullRequestReviewID()] {
			comments = append(comments, diffCommentOf(comment))
		}
	}
	for _, comment := range conversation {
		comments = append(comments, commentOf(comment))
	}
	slices.SortStableFunc(comments, func(a, b forge.Comment) int { return a.At.Compare(b.At) })
	return comments, nil
}

func reviewOf(review *gh.PullRequestReview) forge.Comment {
	comment := forge.Comment{
		ID:          fmt.Sprint("review-", review.GetID()),
		PullComment: state.PullComment{Author: review.GetUser().GetLogin(), Text: review.GetBody(), URL: review.GetHTMLURL()},
		At:          review.GetSubmittedAt().Time,
	}
	switch review.GetState() {
	case "APPROVED":
		comment.Decision = state.ReviewApproved
	case "CHANGES_REQUESTED":
		comment.Decision = state.ReviewChangesRequested
	case "DISMISSED":
		comment.Resolved = true
	}
	return comment
}

func diffCommentOf(comment *gh.PullRequestComment) forge.Comment {
	// A comment whose line has changed since has only its original number.
	line := cmp.Or(comment.GetLine(), comment.GetOriginalLine())
	if comment.GetSubjectType() == "file" {
		line = 0
	}
	return forge.Comment{
		ID: fmt.Sprint("diff-", comment.GetID()),
		PullComment: state.PullComment{
			Author: comment.GetUser().GetLogin(),
			Text:   comment.GetBody(),
			Path:   comment.GetPath(),
			Line:   line,
			URL:    comment.GetHTMLURL(),
		},
		Hunk: comment.GetDiffHunk(),
		At:   comment.GetCreatedAt().Time,
	}
}

func commentOf(comment *gh.IssueComment) forge.Comment {
	return forge.Comment{
		ID:          fmt.Sprint("comment-", comment.GetID()),
		PullComment: state.PullComment{Author: comment.GetUser().GetLogin(), Text: comment.GetBody(), URL: comment.GetHTMLURL()},
		At:          comment.GetCreatedAt().Time,
	}
}
