package ops

// Counts says how many tasks have each standing. They add up to the total.
type Counts struct {
	Total    int `json:"total"`
	Waiting  int `json:"waiting"`
	Working  int `json:"working"`
	NeedsYou int `json:"needsYou"`
	Passed   int `json:"passed"`
	Failed   int `json:"failed"`
	Landed   int `json:"landed"`
	Stopped  int `json:"stopped"`
	Open     int `json:"open"`
	Closed   int `json:"closed"`
}

func countsOf(tasks []*Task) Counts {
	count := map[Standing]int{}
	for _, task := range tasks {
		count[task.Standing]++
	}
	return Counts{
		Total: len(tasks), Waiting: count[Waiting], Working: count[Working], NeedsYou: count[NeedsYou],
		Passed: count[Passed], Failed: count[Failed], Landed: count[Landed],
		Stopped: count[Stopped], Open: count[Open], Closed: count[Closed],
	}
}
