package cli

import (
	"context"
	"io"
	"slices"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

// reviewMany shows a briefing, and then each of its tasks.
func reviewMany(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	options := ops.BriefOptions{RunChecks: !out.json, Unread: in.on("unread"), FromBaseline: in.on("from-baseline")}
	if out.json {
		full, err := ops.BriefInFull(ctx, c, in.args, options)
		if err != nil {
			return err
		}
		return out.result(full, nil)
	}
	briefing, err := ops.Brief(ctx, c, in.args, options)
	if err != nil {
		return err
	}
	reader := &manyReader{c: c, style: out.style(), briefing: briefing, stat: in.on("stat"), peek: in.on("peek"), unread: briefing.Unread()}
	err = out.fed(ctx, func(feed *term.Feed) error { return reader.show(ctx, feed) })
	if reader.markErr != nil {
		out.note("the work could not be marked as seen: %v", reader.markErr)
	}
	// Whoever has quit the pager is back at the prompt, and wants to know what is left.
	if err != nil && (!term.IsClosedPipe(err) || !term.IsTerminal(out.stdout)) {
		return err
	}
	if len(reader.unread) > 0 {
		out.hint("%d task(s) are unread; %v with '%s'", len(reader.unread), briefing.ReadTheRest.Why, briefing.ReadTheRest.Command)
	}
	out.hintSteps(briefing.Next)
	return nil
}

// listForPatch answers --patch and --name-only for more than one task. A sprint has no one patch, so it lists its tasks.
func listForPatch(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	if len(in.args) == 0 {
		id, err := ops.SingleTaskToName(ctx, c)
		if err != nil {
			return err
		}
		flag := "--name-only"
		if in.on("patch") {
			flag = "--patch"
		}
		if id != "" {
			return state.Refuse("%s needs the ID of a task", flag).WithHint("name one, as in 'git deckent review %s %s'", id, flag)
		}
	}
	_, err := showSprint(ctx, c, out, in.optionalArg())
	return err
}

// manyReader takes the user through a briefing.
type manyReader struct {
	c          *ops.Caller
	style      show.Style
	briefing   *ops.Briefing
	stat, peek bool
	// unread loses each task as it is read.
	unread  []state.TaskID
	markErr error
}

func (r *manyReader) show(ctx context.Context, feed *term.Feed) error {
	top := show.Briefing(r.style, r.briefing)
	if more := show.AfterBriefing(r.style, r.briefing); more != "" {
		top += "\n" + more
	}
	_, err := io.WriteString(feed, top)
	for i := 0; err == nil && i < len(r.briefing.Tasks); i++ {
		if _, err = io.WriteString(feed, "\n"); err == nil {
			err = r.showTask(ctx, feed, r.briefing.Tasks[i])
		}
	}
	return err
}

func (r *manyReader) showTask(ctx context.Context, feed *term.Feed, task *ops.BriefedTask) error {
	if r.stat {
		block := show.BriefedTask(r.style, task, nil)
		if task.Work != nil {
			block += show.FileRows(r.style, task.Work)
		}
		_, err := io.WriteString(feed, block)
		return err
	}
	if err := show.BriefedWork(ctx, r.c, r.style, feed, r.briefing, task); err != nil || r.peek || !task.Unread || task.Work == nil {
		return err
	}
	isRead, err := feed.Deliver(ctx)
	if !isRead {
		return err
	}
	if err := ops.MarkSeen(ctx, r.c, task.Work); err != nil {
		r.markErr = err
		return nil
	}
	r.unread = slices.DeleteFunc(r.unread, func(id state.TaskID) bool { return id == task.ID })
	return nil
}
