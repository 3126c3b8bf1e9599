package ops

// landingOperations are those by which a page lands and updates what it shows.
func landingOperations() []operation {
	return []operation{
		{name: "OfferLanding", allowed: everyone, do: func(w *world, c *Caller) error { return only(OfferLanding(w.ctx, c, []string{w.task})) }},
		{name: "GetProgress", allowed: everyone, do: with(GetProgress, DoingLand)},
		{name: "PlanLanding", allowed: withToken, given: (*world).finished, do: func(w *world, c *Caller) error {
			return only(PlanLanding(w.ctx, c, LandRequest{Tasks: []ShownTask{w.shown()}}))
		}},
		{name: "LandTrees", allowed: withToken, given: (*world).finished, do: func(w *world, c *Caller) error {
			return only(LandTrees(w.ctx, c, LandRequest{Tasks: []ShownTask{w.shown()}}, ""))
		}},
		{name: "ResolveShown", allowed: withToken, given: (*world).finished, do: func(w *world, c *Caller) error {
			return only(ResolveShown(w.ctx, c, []ShownTask{w.shown()}))
		}},
		{name: "UndoShownLanding", allowed: withToken, given: (*world).landed, do: func(w *world, c *Caller) error {
			return only(UndoShownLanding(w.ctx, c, "main", w.Git("rev-parse", "main")))
		}},
		{name: "UpdateShown", allowed: withToken, given: (*world).finished, do: func(w *world, c *Caller) error {
			return only(UpdateShown(w.ctx, c, w.shown(), UpdateOptions{}))
		}},
		{name: "UndoShownUpdate", allowed: withToken, given: (*world).updated, do: func(w *world, c *Caller) error {
			return only(UndoShownUpdate(w.ctx, c, w.shown()))
		}},
		{name: "ChooseShownSide", allowed: withToken, given: (*world).facingChoice, do: func(w *world, c *Caller) error {
			return only(ChooseShownSide(w.ctx, c, w.shown(), "NOTES.md", "task"))
		}},
	}
}

func (w *world) shown() ShownTask { return ShownTask{ID: w.task, Tree: w.review().Tree} }

// facingChoice has a task that deleted a file which its target has changed.
func (w *world) facingChoice() {
	w.made(Run(w.ctx, w.user, NewTask{Command: []string{"rm", "NOTES.md"}}, RunOptions{}))
	w.must(Wait(w.ctx, w.user, []string{w.task}))
	w.Commit("Add a note", "NOTES.md", "# Notes\n\nOne.\n")
	w.must(Update(w.ctx, w.user, w.task, UpdateOptions{Resolve: true}, RunOptions{}))
}

// finishedWithRemote has a finished task, whose target follows a branch on a remote that is no forge.
func (w *world) finishedWithRemote() {
	w.Git("init", "-q", "--bare", ".git/origin.git")
	w.Git("remote", "add", "origin", ".git/origin.git")
	w.Git("push", "-qu", "origin", "main")
	w.finished()
}
