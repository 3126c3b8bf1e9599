package pulls

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// Anyone can write comments, so only the newest of those that are not sent are kept, and only their start.
const (
	maxUnsent      = 20
	maxUnsentBytes = 2 << 10
)

// remark is one piece of feedback: a failed check, or a comment.
type remark struct {
	// key is the same each time that the remark is read.
	key     string
	check   *forge.Check
	log     string
	comment *forge.Comment
}

// feedback is what CI and people have said of a pull request.
type feedback struct {
	ci     state.CIState
	review state.ReviewState
	// remarks are for an agent, and no agent has had them yet.
	remarks []remark
	unsent  []state.PullComment
}

// feedbackReader serves one round, so that access which is taken away counts from the next.
type feedbackReader struct {
	forge   forge.Forge
	notice  func(...state.Message)
	writers map[string]bool
}

// read leaves out the remarks whose keys are in heard.
func (r *feedbackReader) read(ctx context.Context, number int, commit string, heard map[string]bool) (*feedback, error) {
	checks, err := r.forge.Checks(ctx, commit)
	if err != nil {
		return nil, err
	}
	found := &feedback{ci: overallCI(checks)}
	for _, check := range checks {
		// A check that is run again has a new id, but its failure is not news.
		key := "check " + commit + " " + check.Name
		if check.State != state.CIFailed || heard[key] {
			continue
		}
		log, err := r.logEnd(ctx, check)
		if err != nil {
			return nil, err
		}
		found.remarks = append(found.remarks, remark{key: key, check: &check, log: log})
	}
	comments, err := r.forge.Comments(ctx, number)
	if err != nil {
		return nil, err
	}
	return found, r.sortComments(ctx, comments, heard, found)
}

// logEnd does without a log that the forge withholds, but not without one that it may give later.
func (r *feedbackReader) logEnd(ctx context.Context, check forge.Check) (string, error) {
	log, err := r.forge.LogEnd(ctx, check)
	if err != nil && !mayPass(ctx, err) {
		r.notice(state.Say("the log of the check %s cannot be read: %v", plainLine(check.Name), err))
		return "", nil
	}
	return log, err
}

func (r *feedbackReader) sortComments(ctx context.Context, comments []forge.Comment, heard map[string]bool, found *feedback) error {
	decisions := map[string]state.ReviewState{}
	for _, comment := range comments {
		key := "comment " + comment.ID
		isNews := strings.TrimSpace(comment.Text) != "" && !comment.Resolved && !heard[key]
		if !isNews && comment.Decision == "" {
			continue
		}
		isWriter, err := r.isWriter(ctx, comment.Author)
		if err != nil {
			return err
		}
		if isWriter && comment.Decision != "" {
			decisions[strings.ToLower(comment.Author)] = comment.Decision
		}
		if isNews && isWriter {
			found.remarks = append(found.remarks, remark{key: key, comment: &comment})
		} else if isNews {
			found.unsent = append(found.unsent, comment.PullComment)
		}
	}
	found.review = overallReview(decisions)
	found.unsent = found.unsent[max(0, len(found.unsent)-maxUnsent):]
	for i, comment := range found.unsent {
		found.unsent[i] = shortComment(comment)
	}
	return nil
}

// isWriter says no unless the forge says yes. An app is never one, since it may repeat what anybody wrote.
func (r *feedbackReader) isWriter(ctx context.Context, login string) (bool, error) {
	if login == "" || strings.HasSuffix(login, "[bot]") {
		return false, nil
	}
	if answer, known := r.writers[login]; known {
		return answer, nil
	}
	answer, err := r.forge.CanWrite(ctx, login)
	if mayPass(ctx, err) {
		return false, err
	}
	if err != nil {
		r.notice(state.Say("the forge does not say whether %s has write access, so their comments are not sent: %v", plainLine(login), err))
	}
	r.writers[login] = answer && err == nil
	return r.writers[login], nil
}

// mayPass reports an error that says nothing about the pull request, and that a later round may not get.
func mayPass(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || errors.Is(err, forge.ErrUnreachable) || errors.Is(err, forge.ErrRateLimited) || errors.Is(err, state.ErrBusy))
}

func overallCI(checks []forge.Check) state.CIState {
	for _, worst := range []state.CIState{state.CIFailed, state.CIPending, state.CIPassed} {
		if slices.ContainsFunc(checks, func(check forge.Check) bool { return check.State == worst }) {
			return worst
		}
	}
	return ""
}

// overallReview lets one request for changes outweigh every approval.
func overallReview(decisions map[string]state.ReviewState) (overall state.ReviewState) {
	for _, decision := range decisions {
		if overall != state.ReviewChangesRequested {
			overall = decision
		}
	}
	return overall
}

// shortComment makes a comment fit to be stored and shown.
func shortComment(comment state.PullComment) state.PullComment {
	comment.Author = plainLine(comment.Author)
	comment.Path = plainLine(comment.Path)
	comment.URL = plainLine(comment.URL)
	comment.Text = startOf(runner.Redacted(comment.Text), maxUnsentBytes)
	return comment
}
