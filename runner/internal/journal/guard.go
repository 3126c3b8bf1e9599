package journal

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/git-deckent/git-deckent/runner/internal/redact"
	"github.com/git-deckent/git-deckent/state"
)

// MaxLog is the size at which a run's log stops taking the agent's activity.
const MaxLog = 64 << 20

const (
	longestText = 64 << 10
	// commandTail is how much of the end of a command's output is logged.
	commandTail = 4 << 10
	// lateWarnings is how many warnings a full log still takes.
	lateWarnings = 100
)

// Guard returns an Emit that redacts and shortens every text before it passes
// the event on. Once logSize reaches MaxLog it says so, and keeps only what
// tells how the run went. It is as safe for concurrent use as its arguments.
func Guard(emit Emit, logSize func() int64) Emit {
	var full atomic.Bool
	var announceFull sync.Once
	var warnings atomic.Int64
	return func(kind state.EventType, params state.EventParams) {
		if !full.Load() && logSize() >= MaxLog {
			full.Store(true)
			announceFull.Do(func() {
				emit(state.EventWarning, state.EventParams{
					Text: fmt.Sprintf("the log has reached %d MiB: the run goes on, but its further output is not kept", MaxLog>>20),
				})
			})
		}
		if full.Load() {
			switch kind {
			case state.EventOutput, state.EventMessage, state.EventCommand, state.EventFile, state.EventTool:
				return
			case state.EventWarning:
				count := warnings.Add(1)
				if count > lateWarnings {
					return
				}
			}
		}
		if kind == state.EventCommand {
			params.Text = lastLines(redact.Text(params.Text), commandTail)
		}
		emit(kind, cleanParams(params))
	}
}

func cleanParams(p state.EventParams) state.EventParams {
	for _, text := range []*string{&p.Name, &p.Command, &p.Status, &p.Stream, &p.Text, &p.Session, &p.Version, &p.Model} {
		*text = clean(*text)
	}
	p.Paths = cleanAll(p.Paths)
	if p.Request != nil {
		p.Request = new(RedactRequest(*p.Request))
	}
	return p
}

// RedactRequest returns a copy of the request that is fit to be stored: its
// texts are redacted and shortened, and the answers to secret fields hidden.
// Ids stay as they are, since replies refer to them.
func RedactRequest(r state.Request) state.Request {
	for _, text := range []*string{&r.Summary, &r.Reason, &r.Command, &r.Dir} {
		*text = clean(*text)
	}
	r.Paths = cleanAll(r.Paths)
	r.Edits = cleanEdits(r.Edits)
	r.Questions = slices.Clone(r.Questions)
	for i := range r.Questions {
		field := &r.Questions[i]
		field.Secret = field.Secret || redact.SecretName(field.ID)
		field.Text = clean(field.Text)
		field.Options = cleanAll(field.Options)
		field.Descriptions = cleanAll(field.Descriptions)
	}
	if r.Reply != nil {
		r.Reply = new(*r.Reply)
		r.Reply.Reason = clean(r.Reply.Reason)
	}
	if r.Reply != nil && r.Reply.Answers != nil {
		reply := *r.Reply
		reply.Answers = make(map[string]string, len(r.Reply.Answers))
		for id, answer := range r.Reply.Answers {
			if redact.SecretName(id) || slices.ContainsFunc(r.Questions, func(f state.Field) bool { return f.ID == id && f.Secret }) {
				answer = redact.Mask
			}
			reply.Answers[id] = clean(answer)
		}
		r.Reply = &reply
	}
	return r
}

func cleanAll(texts []string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = clean(text)
	}
	return texts
}

// RedactFailure returns a copy of the failure that is fit to be stored.
func RedactFailure(f state.Failure) state.Failure {
	f.Message = clean(f.Message)
	f.Output = lastLines(redact.Text(f.Output), tailSize)
	return f
}

// clean redacts before it shortens, since half a credential has no shape.
func clean(text string) string { return shorten(redact.Text(text), longestText) }

// shorten keeps the start and the end of a text that is longer than so many bytes.
func shorten(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	side := longest/2 - 64 // leaves room for the note
	head := charStart(text, side)
	tail := charStart(text, len(text)-side)
	return fmt.Sprintf("%s\n[%d bytes left out]\n%s", text[:head], tail-head, text[tail:])
}
