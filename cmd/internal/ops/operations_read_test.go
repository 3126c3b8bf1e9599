package ops

import (
	"io"
	"time"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/state"
)

func readingOperations() []operation {
	errEnough := invalid("enough")
	reads := func(name string, do func(*world, *Caller) error) operation {
		return operation{name: name, allowed: everyone, do: do}
	}
	return []operation{
		reads("Locate", plain(Locate)),
		reads("GetOverview", plain(GetOverview)),
		reads("GetAttention", plain(GetAttention)),
		reads("ExamineAttention", plain(ExamineAttention)),
		reads("GetStatus", plain(GetStatus)),
		reads("CountStates", plain(CountStates)),
		reads("ListTasks", with(ListTasks, true)),
		reads("GetTask", onTask(GetTask)),
		reads("GetRecord", onTask(GetRecord)),
		reads("FindWorktree", onTask(FindWorktree)),
		reads("Wait", with(Wait, []string{"0-1"})),
		reads("Inbox", plain(Inbox)),
		reads("Conflicts", plain(Conflicts)),
		reads("Compare", with(Compare, []string{"0-1", "0-2"})),
		reads("ReviewTask", onTaskWith(ReviewTask, ReviewOptions{})),
		reads("Brief", func(w *world, c *Caller) error { return only(Brief(w.ctx, c, nil, BriefOptions{RunChecks: true})) }),
		reads("SingleTaskToName", func(w *world, c *Caller) error { return only(SingleTaskToName(w.ctx, c)) }),
		reads("BriefInFull", func(w *world, c *Caller) error {
			return only(BriefInFull(w.ctx, c, []string{"sprint-001"}, BriefOptions{}))
		}),
		reads("Condense", func(w *world, c *Caller) error { return only(Condense(w.ctx, c, new(Briefing), w.review())) }),
		reads("ChangedLines", func(w *world, c *Caller) error { return only(ChangedLines(w.ctx, c, w.ends())) }),
		reads("OpenFilePatch", func(w *world, c *Caller) error {
			work := w.review()
			return only(io.ReadAll(OpenFilePatch(w.ctx, c, work, work.Files[0].FileChange)))
		}),
		reads("ListComments", onTask(ListComments)),
		reads("GetSprint", with(GetSprint, "")),
		reads("GetSprintRecord", with(GetSprintRecord, "sprint-001")),
		reads("ExplainSprint", with(ExplainSprint, "1")),
		reads("ListSprints", plain(ListSprints)),
		reads("ReadDirectives", plain(ReadDirectives)),
		reads("ReadMemory", plain(ReadMemory)),
		reads("ReadDebts", plain(ReadDebts)),
		reads("ReadRetrospective", plain(ReadRetrospective)),
		reads("History", with(History, 0)),
		reads("ListDocs", plain(ListDocs)),
		reads("GetSettings", plain(GetSettings)),
		reads("GetSetting", with(GetSetting, "mode")),
		reads("IsConfigured", plain(IsConfigured)),
		reads("Doctor", plain(Doctor)),
		reads("Analyze", plain(Analyze)),
		reads("ListAgents", plain(ListAgents)),
		reads("ListPersonas", plain(ListPersonas)),
		reads("ListSkills", plain(ListSkills)),
		reads("ListProjects", plain(ListProjects)),
		reads("RequireTrust", func(w *world, c *Caller) error { return RequireTrust(w.ctx, c) }),
		reads("AwaitQuiet", func(w *world, c *Caller) error { return AwaitQuiet(w.ctx, c, time.Minute) }),
		reads("FollowSprint", func(w *world, c *Caller) error { return FollowSprint(w.ctx, c, "sprint-001", func(*Status) {}) }),
		reads("Logs", func(w *world, c *Caller) error { return only(Logs(w.ctx, c, w.task, LogOptions{}, ignore)) }),
		reads("ReadRun", func(w *world, c *Caller) error {
			return only(ReadRun(w.ctx, c, w.review().Task.LastRun().ID, 0, ignore))
		}),
		reads("ChangeIDs", func(w *world, c *Caller) error { return only(ChangeIDs(w.ctx, c, w.review())) }),
		reads("OpenPatch", func(w *world, c *Caller) error { return only(io.ReadAll(OpenPatch(w.ctx, c, w.ends(), false))) }),
		reads("ReadFilePatch", func(w *world, c *Caller) error {
			return only(ReadFilePatch(w.ctx, c, w.ends(), FileChange{Path: w.task + ".txt"}, 3))
		}),
		reads("WhilePending", func(w *world, c *Caller) error {
			_, stop, err := WhilePending(w.ctx, c, state.Request{TaskID: "000-009"})
			stop()
			return err
		}),
		{name: "GetJob", allowed: everyone, do: with(GetJob, "job-1"), ends: errcode.NotFound},
		{name: "Watch", allowed: everyone, ends: errcode.Invalid, do: func(w *world, c *Caller) error {
			return Watch(w.ctx, c, new(Watcher), func(*Status) error { return errEnough })
		}},
	}
}
