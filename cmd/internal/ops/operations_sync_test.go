package ops

func syncOperations() []operation {
	return []operation{
		{name: "SyncPulls", allowed: userAlone, do: func(w *world, c *Caller) error { return only(SyncPulls(w.ctx, c, nil, SyncOptions{})) }},
		{name: "WatchPulls", allowed: userAlone, do: func(w *world, c *Caller) error { return WatchPulls(w.ctx, c, nil, SyncOptions{}) }},
	}
}
