// Package issues makes tasks of a forge's issues. Anyone may write an issue, so its
// text becomes a task's title and description, and never chooses how the task runs.
package issues

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/state"
)

// maxBytes is the size of the longest issue. GitHub allows 65,536 characters.
const maxBytes = 256 << 10

// Reader reads the issues of one repository.
type Reader struct {
	Forge forge.Forge
	Place forge.Place
	// Live has the tasks that stand in the way of another for the same issue.
	Live []*state.Task
	// Warnings collects what the user should know.
	Warnings []state.Message

	canWrite map[string]bool
}

func (r *Reader) warn(message state.Message) { r.Warnings = append(r.Warnings, message) }

// One returns the brief for the issue that the user has named, as 12, #12 or by its address.
func (r *Reader) One(ctx context.Context, named string) (state.Brief, error) {
	number, link, err := parseName(named)
	if err != nil {
		return state.Brief{}, err
	}
	issue, err := r.Forge.Issue(ctx, number)
	if link != nil && (err == nil && !isLinkTo(link, issue) || errors.Is(err, state.ErrNotFound)) {
		return state.Brief{}, state.Refuse("%s is not an issue of %s", named, r.Place.Base).Because(state.ErrNotFound).
			WithHint("name one of this repository's, as in 'git deckent run --issue 12'")
	} else if err != nil {
		return state.Brief{}, err
	}
	if isTooLong(issue) {
		return state.Brief{}, state.Refuse("issue #%d is longer than %d KiB", number, maxBytes>>10).
			WithHint("say what is to be done in your own words, with 'git deckent run PROMPT'")
	}
	if trusted, err := r.hasWriteAccess(ctx, issue.Author); err != nil {
		r.warn(state.Say("issue #%d is by %s, whose access is not known: %v", number, issue.Author, err))
	} else if !trusted {
		r.warn(state.Say("issue #%d is by %s, who is not known to have write access; read it at %s", number, issue.Author, issue.URL))
	}
	if !issue.Open {
		r.warn(state.Say("issue #%d is closed", number))
	}
	if task := r.taskOf(issue); task != nil {
		r.warn(state.Say("issue #%d already has the task %s", number, task.ID))
	}
	return r.briefOf(issue), nil
}

// CheckName refuses what cannot name an issue, without asking the forge.
func CheckName(named string) error {
	_, _, err := parseName(named)
	return err
}

// parseName returns a link too if it was given one.
func parseName(named string) (number int, link *url.URL, err error) {
	digits := strings.TrimPrefix(strings.TrimSpace(named), "#")
	if parsed, err := url.Parse(digits); err == nil && parsed.Host != "" {
		link = parsed
		link.Path = strings.TrimSuffix(link.Path, "/")
		_, digits, _ = strings.Cut(link.Path[max(0, strings.LastIndex(link.Path, "/issues/")):], "/issues/")
	}
	parsed, err := strconv.ParseUint(digits, 10, 31)
	if err != nil || parsed == 0 {
		return 0, nil, state.Refuse("%q is neither the number of an issue nor its address", named).Because(errcode.Usage).
			WithHint("name one as in 'git deckent run --issue 12'")
	}
	return int(parsed), link, nil
}

// isLinkTo compares with the address that the forge gives, so the user's own is never asked for anything.
func isLinkTo(link *url.URL, issue *forge.Issue) bool {
	own, err := url.Parse(issue.URL)
	return err == nil && strings.EqualFold(own.Host, strings.TrimPrefix(link.Host, "www.")) && strings.EqualFold(own.Path, link.Path)
}

func isTooLong(issue *forge.Issue) bool { return len(issue.Title)+len(issue.Body) > maxBytes }

func (r *Reader) hasWriteAccess(ctx context.Context, login string) (bool, error) {
	if allowed, known := r.canWrite[login]; known || login == "" {
		return allowed, nil
	}
	allowed, err := r.Forge.CanWrite(ctx, login)
	if err != nil {
		return false, err
	}
	if r.canWrite == nil {
		r.canWrite = map[string]bool{}
	}
	r.canWrite[login] = allowed
	return allowed, nil
}

func (r *Reader) taskOf(issue *forge.Issue) *state.Task {
	for _, task := range r.Live {
		if task.Issue != nil && task.Issue.Number == issue.Number && strings.EqualFold(task.Issue.Repository, r.Place.Base.String()) {
			return task
		}
	}
	return nil
}

func (r *Reader) briefOf(issue *forge.Issue) state.Brief {
	title, hiddenInTitle := withoutInvisible(issue.Title)
	title = strings.Join(strings.Fields(title), " ")
	body, hiddenInBody := visibleText(issue.Body)
	if hiddenInTitle || hiddenInBody {
		r.warn(state.Say("issue #%d has comments or characters that its page does not show; the agent does not get those", issue.Number))
	}
	if title == "" {
		title = fmt.Sprintf("Issue %d", issue.Number)
	}
	return state.Brief{
		Title: title, Description: strings.TrimSpace(title + "\n\n" + body),
		Reason: fmt.Sprintf("Issue %d of %s", issue.Number, r.Place.Base),
		Issue:  &state.Issue{Repository: r.Place.Base.String(), Number: issue.Number, URL: issue.URL, Author: issue.Author},
	}
}
