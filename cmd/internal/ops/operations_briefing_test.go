package ops

func briefingOperations() []operation {
	return []operation{
		{name: "CheckTogether", allowed: withToken, given: (*world).finished, do: func(w *world, c *Caller) error {
			return only(CheckTogether(w.ctx, c, []ShownTask{{ID: w.task, Tree: w.review().Tree}}))
		}},
	}
}
