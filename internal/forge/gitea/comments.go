package gitea

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/state"
)

func (c *client) Comments(ctx context.Context, number int) ([]forge.Comment, error) {
	reviews, err := c.reviews(ctx, number)
	if err != nil {
		return nil, err
	}
	conversation, err := c.conversation(ctx, number)
	if err != nil {
		return nil, err
	}
	comments := slices.Concat(reviews, conversation)
	slices.SortStableFunc(comments, func(a, b forge.Comment) int { return a.At.Compare(b.At) })
	return comments, nil
}

func (c *client) conversation(ctx context.Context, number int) ([]forge.Comment, error) {
	found, err := everyPage(c.numbered(number), func(comment *sdk.Comment) int64 { return comment.ID },
		func(page sdk.ListOptions) ([]*sdk.Comment, *sdk.Response, error) {
			return c.api(ctx).ListIssueComments(c.base.Owner, c.base.Repo, int64(number), sdk.ListIssueCommentOptions{ListOptions: page})
		})
	var comments []forge.Comment
	for _, comment := range found {
		comments = append(comments, forge.Comment{
			ID:          fmt.Sprint("comment-", comment.ID),
			PullComment: state.PullComment{Author: authorOf(comment.Poster, comment.OriginalAuthor), Text: comment.Body, URL: comment.HTMLURL},
			At:          comment.Created,
		})
	}
	return comments, err
}

// reviews lists each submitted review, followed by its comments on the diff.
func (c *client) reviews(ctx context.Context, number int) ([]forge.Comment, error) {
	reviews, err := everyPage(c.numbered(number), func(review *sdk.PullReview) int64 { return review.ID },
		func(page sdk.ListOptions) ([]*sdk.PullReview, *sdk.Response, error) {
			return c.api(ctx).ListPullReviews(c.base.Owner, c.base.Repo, int64(number), sdk.ListPullReviewsOptions{ListOptions: page})
		})
	if err != nil {
		return nil, err
	}

	var comments []forge.Comment
	for _, review := range reviews {
		// The list also has requests for a review, and the one that the user is still writing.
		if review.State != sdk.ReviewStateComment && decisionOf(review) == "" {
			continue
		}
		if comment := reviewOf(review, reviews); comment.Text != "" || comment.Decision != "" {
			comments = append(comments, comment)
		}
		if review.CodeCommentsCount == 0 {
			continue
		}
		onDiff, response, err := c.api(ctx).ListPullReviewComments(c.base.Owner, c.base.Repo, int64(number), review.ID)
		if err != nil {
			return nil, explain(response, err, c.numbered(number))
		}
		comments = append(comments, diffCommentsOf(onDiff)...)
	}
	return comments, nil
}

func decisionOf(review *sdk.PullReview) state.ReviewState {
	switch review.State {
	case sdk.ReviewStateApproved:
		return state.ReviewApproved
	case sdk.ReviewStateRequestChanges:
		return state.ReviewChangesRequested
	default:
		return ""
	}
}

func reviewOf(review *sdk.PullReview, all []*sdk.PullReview) forge.Comment {
	comment := forge.Comment{
		ID:          fmt.Sprint("review-", review.ID),
		PullComment: state.PullComment{Author: loginOf(review.Reviewer), Text: review.Body, URL: review.HTMLURL},
		At:          review.Submitted,
	}
	if !review.Dismissed {
		comment.Decision = decisionOf(review)
		return comment
	}
	// Gitea itself dismisses a review when its author decides anew. Nobody has dealt with that one's words.
	comment.Resolved = !slices.ContainsFunc(all, func(other *sdk.PullReview) bool {
		return other.ID > review.ID && decisionOf(other) != "" && loginOf(other.Reviewer) == comment.Author
	})
	return comment
}

func diffCommentsOf(found []*sdk.PullReviewComment) []forge.Comment {
	slices.SortFunc(found, func(a, b *sdk.PullReviewComment) int { return cmp.Compare(a.ID, b.ID) })
	var comments []forge.Comment
	for _, comment := range found {
		comments = append(comments, forge.Comment{
			ID: fmt.Sprint("comment-", comment.ID),
			PullComment: state.PullComment{
				Author: loginOf(comment.Reviewer),
				Text:   comment.Body,
				Path:   comment.Path,
				Line:   int(cmp.Or(comment.LineNum, comment.OldLineNum)), // a removed line has only its old number
				URL:    comment.HTMLURL,
			},
			Hunk:     comment.DiffHunk,
			Resolved: comment.Resolver != nil,
			At:       comment.Created,
		})
	}
	return comments
}
