package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// action is a key that does something to the selected row.
type action struct {
	key, label string
	run        func(row)
}

// outcome is the end of an action.
type outcome struct {
	id   string
	said state.Message
	err  error
	// typed is a prompt to offer again, so that a refusal loses no text.
	typed *prompt
}

// actions lists the keys that are worth offering. The runner has the last word on each.
func (m *model) actions() (offered []action) {
	r := m.selected()
	text := m.Printer.Text
	offer := func(applies bool, key, label string, run func(row)) {
		if applies {
			offered = append(offered, action{key, label, run})
		}
	}
	if m.busy[r.id] != "" {
		return nil
	}
	question := r.request() != nil && r.request().Kind == state.Question
	offer(m.asking.armed && question, "a", text("answer"), m.answer)
	offer(m.asking.armed && !question, "a", text("approve"), m.approve)
	offer(m.asking.armed && !question, "x", text("reject"), func(r row) { m.decide(r, false) })
	if task := r.task; task != nil {
		finished := task.State.Finished()
		offer(task.State.Active() || task.State.Waiting(), "s", text("stop"), m.stop)
		offer(finished && len(task.Runs) > 0, "r", text("reply"), m.reply)
		offer(finished, "v", text("verify"), m.verify)
		offer(finished && !task.Here && !task.Landed, "l", text("land"), m.land)
		offer(finished || task.State == state.CleanupFailed, "c", text("clean"), m.clean)
	}
	return offered
}

func (m *model) act(key string) {
	r := m.selected()
	for _, action := range m.actions() {
		if action.key == key {
			action.run(r)
			return
		}
	}
	if r.id != "" && len(key) == 1 && strings.ContainsAny(key, "axsrvlc") {
		m.message = m.Printer.Text("'%s' does not apply to %s now", key, r.id)
	}
}

// start does an action in the background, and shows that it is under way.
func (m *model) start(r row, doing string, work func() (state.Message, error)) {
	m.busy[r.id] = doing
	typed := m.sent
	m.background(func() tea.Msg {
		said, err := work()
		return outcome{r.id, said, err, typed}
	})
}

func (m *model) finish(result outcome) {
	delete(m.busy, result.id)
	m.step = ""
	m.refresh()
	if result.err == nil {
		m.tell(m.Printer.Text(result.said.Format, result.said.Args...))
		return
	}
	if m.leaving { // a failure must be seen
		m.leaving = false
		m.message = ""
	}
	m.tell(m.Printer.Error(result.err))
	if m.prompt == nil {
		m.prompt = result.typed
	}
}

func (m *model) stop(r row) {
	m.start(r, m.Printer.Text("stopping %s", r.id), func() (state.Message, error) {
		_, err := m.Runner.Kill(m.ctx, r.task.ID)
		return state.Say("stopped %s; its work so far is kept", r.id), err
	})
}

func (m *model) reply(r row) {
	m.askText(m.Printer.Text("Reply to %s:", r.id), false, func(text string) {
		m.open(tabOutput)
		m.start(r, m.Printer.Text("replying to %s", r.id), func() (state.Message, error) {
			_, err := m.Runner.Reply(m.ctx, r.task.ID, text, runner.RunOptions{})
			return state.Say("replied to %s", r.id), err
		})
	})
}

func (m *model) verify(r row) {
	m.start(r, m.Printer.Text("verifying %s", r.id), func() (state.Message, error) {
		task, err := m.Runner.Verify(m.ctx, r.task.ID)
		if err != nil {
			return state.Message{}, err
		} else if !task.Verified {
			return state.Say("judged %s without checks: %s", r.id, task.Verdict), nil
		}
		return state.Say("verified %s: %s", r.id, task.Verdict), nil
	})
}

func (m *model) land(r row) {
	m.confirm(m.Printer.Text("Land %s on %s? %s", r.id, r.task.Target, r.task.Title), func() {
		m.start(r, m.Printer.Text("landing %s", r.id), func() (state.Message, error) {
			landing, err := m.Runner.Land(m.ctx, []string{r.id}, runner.LandOptions{})
			switch {
			case err != nil:
				return state.Message{}, err
			case landing.After == landing.Before:
				return state.Say("there was nothing to land on %s", landing.Branch), nil
			case len(landing.Checks) == 0:
				return state.Say("landed %s on %s, unverified; to undo: git deckent land --undo", r.id, landing.Branch), nil
			}
			return state.Say("landed %s on %s; to undo: git deckent land --undo", r.id, landing.Branch), nil
		})
	})
}

func (m *model) clean(r row) {
	m.confirm(m.Printer.Text("Remove the worktree and branch of %s? %s", r.id, r.task.Title), func() {
		m.start(r, m.Printer.Text("cleaning %s", r.id), func() (state.Message, error) {
			done, err := m.Runner.Clean(m.ctx, []state.TaskID{r.task.ID}, runner.CleanOptions{})
			switch {
			case done != nil && len(done.Kept) > 0:
				err = done.Kept[0].Err
			case err == nil && len(done.Cleaned) > 0 && done.Cleaned[0].Unlanded:
				return state.Say("cleaned %s; its work has not landed, and is saved: git deckent restore %[1]s", r.id), nil
			}
			return state.Say("cleaned %s; to undo: git deckent restore %[1]s", r.id), err
		})
	})
}
