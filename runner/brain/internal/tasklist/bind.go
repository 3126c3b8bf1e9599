package tasklist

import (
	"slices"
	"strconv"
)

// target is what an ID names: an item, or one of its parts.
type target struct {
	item   *Item
	isPart bool
	done   bool
}

// indexOf lists the targets by key. An item without an ID goes by its number.
func indexOf(items []*Item) map[string][]target {
	known := map[string][]target{}
	for _, item := range items {
		if item.ID != "" {
			known[key(item.ID)] = append(known[key(item.ID)], target{item: item, done: item.Status == Done})
		}
	}
	for _, item := range items {
		for _, part := range item.Parts {
			if found := known[key(part.ID)]; len(found) == 0 || found[0].isPart {
				known[key(part.ID)] = append(found, target{item: item, isPart: true, done: part.Done || item.Status == Done})
			}
		}
	}
	for _, item := range items {
		if number := strconv.Itoa(item.Number); item.ID == "" && known[number] == nil {
			known[number] = []target{{item: item, done: item.Status == Done}}
		}
	}
	return known
}

// graph has, for each item, those at the other end of its edges.
type graph map[*Item][]*Item

// mark adds to seen the item and all that its edges lead to.
func (g graph) mark(item *Item, seen map[*Item]bool) {
	if seen[item] {
		return
	}
	seen[item] = true
	for _, next := range g[item] {
		g.mark(next, seen)
	}
}

// binder keeps each dependency in both directions.
type binder struct{ needs, neededBy graph }

func (b binder) add(item, needed *Item) {
	if !slices.Contains(b.needs[item], needed) {
		b.needs[item] = append(b.needs[item], needed)
		b.neededBy[needed] = append(b.neededBy[needed], item)
	}
}

// Bind sets what each open item depends on, and puts on hold those that need an item on hold.
// Only dependencies that are plainly stated can form a cycle, which is for the caller to report.
func Bind(items []*Item, r Report) {
	b := binder{needs: graph{}, neededBy: graph{}}
	loose := b.addStated(items, r)
	b.spreadHolds(items)
	open := slices.DeleteFunc(slices.Clone(items), func(item *Item) bool { return item.Status != Open })
	for _, item := range open {
		b.addWhereNeeded(item, loose[item])
	}
	for i, item := range open {
		earlier := slices.DeleteFunc(slices.Clone(open[:i]), func(other *Item) bool { return !item.Place.waitsFor(other.Place) })
		slices.Reverse(earlier) // the nearest brings most of the others with it
		b.addWhereNeeded(item, earlier)
	}
	for _, item := range open {
		for _, needed := range b.needs[item] {
			item.DependsOn = append(item.DependsOn, needed.Number)
		}
		slices.Sort(item.DependsOn)
	}
}

// addStated adds the plain dependencies, and returns the loose ones.
func (b binder) addStated(items []*Item, r Report) (loose graph) {
	known := indexOf(items)
	loose = graph{}
	for _, item := range items {
		if item.Status != Open {
			continue
		}
		for _, need := range item.Needs {
			switch found := known[key(need.ID)]; {
			case len(found) != 1 && need.Loose:
			case len(found) == 0:
				r.fail(need.Line, "task %s depends on task %s, which is not in the file", item.name(), need.ID)
			case len(found) > 1:
				r.fail(need.Line, "dependency %s could be the task on line %d or on line %d: give each its own number", need.ID, found[0].item.Line, found[1].item.Line)
			case found[0].done, found[0].item == item && found[0].isPart:
			case need.Loose:
				loose[item] = append(loose[item], found[0].item)
			default:
				b.add(item, found[0].item)
			}
		}
	}
	return loose
}

func (b binder) spreadHolds(items []*Item) {
	held := map[*Item]bool{}
	for _, item := range items {
		if item.Status == OnHold {
			b.neededBy.mark(item, held)
		}
	}
	for _, item := range items {
		if held[item] && item.Status == Open {
			item.Status = OnHold
			item.Why = "dependent on an unfinished task that is left out"
		}
	}
}

// addWhereNeeded makes the item wait for the open ones among the others,
// except where it does so already, or where that would close a cycle.
func (b binder) addWhereNeeded(item *Item, others []*Item) {
	if len(others) == 0 {
		return
	}
	before := map[*Item]bool{}
	after := map[*Item]bool{}
	b.needs.mark(item, before)
	b.neededBy.mark(item, after)
	for _, other := range others {
		if other.Status == Open && !before[other] && !after[other] {
			b.add(item, other)
			b.needs.mark(other, before)
		}
	}
}
