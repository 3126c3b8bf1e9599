package pulls

import "slices"

// stack is the branches for one target, each of which may stand on another.
type stack []*Branch

func (s stack) find(name string) *Branch {
	if i := slices.IndexFunc(s, func(b *Branch) bool { return b.Name == name }); i >= 0 {
		return s[i]
	}
	return nil
}

// beneath lists the branches on which one stands, the nearest first.
func (s stack) beneath(b *Branch) (parents stack) {
	for parent := s.find(b.on()); parent != nil && !slices.Contains(parents, parent); parent = s.find(parent.on()) {
		parents = append(parents, parent)
	}
	return parents
}

func (s stack) standsOn(b, parent *Branch) bool { return s.beneath(b).find(parent.Name) != nil }

// above lists the branches with an active pull request that stand on the given one, directly or not.
func (s stack) above(parent *Branch) stack {
	return slices.DeleteFunc(slices.Clone(s), func(b *Branch) bool { return !isActive(b.Pull()) || !s.standsOn(b, parent) })
}

// sort puts each branch after those on which it stands.
func (s stack) sort() {
	heights := map[*Branch]int{}
	for _, b := range s {
		heights[b] = len(s.beneath(b))
	}
	slices.SortStableFunc(s, func(a, b *Branch) int { return heights[a] - heights[b] })
}
