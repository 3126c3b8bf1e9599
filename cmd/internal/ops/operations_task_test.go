package ops

import (
	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/state"
)

func taskOperations() []operation {
	autoApprove := RunOptions{Permissions: state.Permissions{AutoApprove: true}}
	run := func(asked NewTask, options RunOptions) func(*world, *Caller) error {
		return func(w *world, c *Caller) error { return only(Run(w.ctx, c, asked, options)) }
	}
	reply := func(options RunOptions) func(*world, *Caller) error {
		return func(w *world, c *Caller) error { return only(Reply(w.ctx, c, w.task, Message{Text: "true"}, options)) }
	}
	ranWith := func(asked NewTask) func(*world) {
		return func(w *world) {
			w.made(Run(w.ctx, w.user, asked, RunOptions{}))
			w.must(Wait(w.ctx, w.user, []string{w.task}))
		}
	}
	finished := (*world).finished
	return []operation{
		{name: "OpenTask", allowed: userAlone, given: nothing, do: with(OpenTask, NewTask{Title: "By hand"})},
		{name: "QueueTask", allowed: allButReaders, given: nothing, do: with(QueueTask, NewTask{Prompt: "Write"})},
		{name: "QueueTask in the user's checkout", allowed: allButAgents, given: nothing, do: with(QueueTask, NewTask{Prompt: "Write", Here: true})},
		{name: "Run", allowed: allButReaders, given: nothing, do: run(NewTask{Prompt: "Write"}, RunOptions{})},
		{name: "Run a command", allowed: userAlone, given: nothing, do: run(NewTask{Command: []string{"true"}}, RunOptions{})},
		{name: "Run approving all", allowed: withToken, given: nothing, do: run(NewTask{Prompt: "Write"}, autoApprove)},
		{name: "RunRivals", allowed: userAlone, given: nothing, do: func(w *world, c *Caller) error {
			return only(RunRivals(w.ctx, c, NewTask{Prompt: "Write"}, nil, 2, RunOptions{}))
		}},
		{name: "Warm", allowed: userAlone, given: nothing, do: func(w *world, c *Caller) error { return only(Warm(w.ctx, c, 1, func(int) {})) }},
		{name: "Spawn", allowed: allButAgents, given: (*world).queued, do: onTaskWith(Spawn, RunOptions{})},
		{name: "Spawn approving all", allowed: withToken, given: (*world).queued, do: onTaskWith(Spawn, autoApprove)},
		{name: "Stop", allowed: allButReaders, given: (*world).queued, do: onTask(Stop)},
		{name: "StopAll", allowed: allButReaders, do: plain(StopAll)},
		{name: "Reply", allowed: allButReaders, given: finished, do: reply(RunOptions{})},
		{name: "Reply approving all", allowed: withToken, given: finished, do: reply(autoApprove)},
		{name: "Reply to a shell", allowed: userAlone, given: ranWith(NewTask{Command: []string{"sh"}}), do: reply(RunOptions{})},
		{name: "Reply in the user's checkout", allowed: allButAgents, given: ranWith(NewTask{Prompt: "Write", Here: true}), do: reply(RunOptions{})},
		{name: "Retry", allowed: allButAgents, given: finished, do: onTask(Retry)},
		{name: "Shell", allowed: userAlone, do: onTaskWith(Shell, []string{"true"})},
		{name: "Chat", allowed: userAlone, do: onTask(Chat), ends: errcode.Refused},
		{name: "Respond", allowed: withToken, do: onTaskWith(Respond, state.Reply{Approved: true}), ends: errcode.Refused},
		{name: "FindRequest", allowed: everyone, do: onTask(FindRequest), ends: errcode.Refused},
		{name: "PatternsFor", allowed: userAlone, ends: errcode.Refused, do: func(w *world, c *Caller) error {
			return only(PatternsFor(w.ctx, c, state.Request{Ask: state.Ask{Kind: state.Question}}))
		}},
		{name: "Allow", allowed: userAlone, do: func(w *world, c *Caller) error { return Allow(w.ctx, c, nil) }},
		{name: "RespondTo", allowed: withToken, ends: errcode.NotFound, do: func(w *world, c *Caller) error {
			return only(RespondTo(w.ctx, c, w.task, w.task+"-r1", state.Reply{Approved: true}))
		}},
		{name: "Verify", allowed: allButAgents, do: onTask(Verify)},
		{name: "VerifyWithReviewer", allowed: userAlone, do: func(w *world, c *Caller) error { return only(VerifyWithReviewer(w.ctx, c, w.task, "")) }},
		{name: "MarkSeen", allowed: allButAgents, do: func(w *world, c *Caller) error { return MarkSeen(w.ctx, c, w.review()) }},
		{name: "MarkLookSeen", allowed: allButAgents, do: func(w *world, c *Caller) error {
			return only(MarkLookSeen(w.ctx, c, w.task, Look{Tree: w.ends().Tree}))
		}},
		{name: "CommentOnDiff", allowed: allButAgents, do: func(w *world, c *Caller) error {
			return only(CommentOnDiff(w.ctx, c, w.task, w.ends(), w.task+".txt", 1, "Why?"))
		}},
		{name: "SendComments", allowed: allButAgents, given: (*world).commented, do: func(w *world, c *Caller) error {
			var numbers []int
			for _, comment := range w.review().Task.UnsentComments() {
				numbers = append(numbers, comment.ID)
			}
			return only(SendComments(w.ctx, c, w.task, numbers, "", Look{Tree: w.ends().Tree}))
		}},
		{name: "AddComment", allowed: allButAgents, do: func(w *world, c *Caller) error { return only(AddComment(w.ctx, c, w.task, w.task+".txt", 1, "Why?")) }},
		{name: "RemoveComment", allowed: allButAgents, given: (*world).commented, do: func(w *world, c *Caller) error { return RemoveComment(w.ctx, c, w.task, 1) }},
		{name: "MarkReady", allowed: allButAgents, do: onTask(MarkReady)},
		{name: "MarkDone", allowed: allButAgents, do: onTask(MarkDone)},
		{name: "Commit", allowed: userAlone, given: finished, do: onTask(Commit)},
		{name: "Clean", allowed: userAlone, given: (*world).landed, do: func(w *world, c *Caller) error { return only(Clean(w.ctx, c, nil, CleanOptions{})) }},
		{name: "CleanTask", allowed: allButAgents, given: finished, do: onTaskWith(CleanTask, true)},
		{name: "Restore", allowed: allButAgents, given: (*world).cleaned, do: onTask(Restore)},
		{name: "Land", allowed: userAlone, given: finished, do: func(w *world, c *Caller) error { return only(Land(w.ctx, c, []string{w.task}, LandOptions{})) }},
		{name: "Publish", allowed: userAlone, given: (*world).finishedWithRemote, do: func(w *world, c *Caller) error {
			published, err := Publish(w.ctx, c, []string{w.task}, PullOptions{})
			if err != nil {
				return err
			}
			return published.Pulls[0].Err
		}},
		{name: "UndoLanding", allowed: userAlone, given: (*world).landed, do: with(UndoLanding, false)},
		{name: "Update", allowed: userAlone, given: finished, do: func(w *world, c *Caller) error {
			return only(Update(w.ctx, c, w.task, UpdateOptions{}, RunOptions{}))
		}},
		{name: "TasksToUpdate", allowed: userAlone, given: finished, do: func(w *world, c *Caller) error { return only(TasksToUpdate(w.ctx, c, []string{w.task})) }},
		{name: "ResolveToLand", allowed: userAlone, given: finished, do: func(w *world, c *Caller) error {
			return only(ResolveToLand(w.ctx, c, ResolveRequest{Names: []string{w.task}}, nil))
		}},
		{name: "MarkResolutionShown", allowed: allButAgents, do: func(w *world, c *Caller) error {
			return MarkResolutionShown(w.ctx, c, state.Resolution{Clash: state.Clash{Task: state.TaskID(w.task)}, Replayed: w.ends().Tree}, false)
		}},
		{name: "UndoUpdate", allowed: userAlone, given: (*world).updated, do: onTask(UndoUpdate)},
		{name: "ChooseSides", allowed: userAlone, ends: errcode.Refused, do: func(w *world, c *Caller) error {
			return only(ChooseSides(w.ctx, c, w.task, []string{"NOTES.md"}, nil))
		}},
	}
}
