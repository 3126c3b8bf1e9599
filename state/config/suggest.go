package config

import (
	"fmt"
	"slices"
	"strings"
)

// unknownKey describes p, with the known key that was probably meant.
func unknownKey(p keyPath) string {
	if len(p) > 1 && p[0] == "modes" && !slices.Contains(modeNames, p[1]) {
		return "unknown mode; " + choices(p[1], modeNames)
	}
	var candidates, misplaced []string
	for _, r := range rules {
		parts := strings.Split(r.pattern, ".")
		if i := slices.Index(parts, "*"); i >= 0 && i < len(p) {
			parts[i] = p[i]
		}
		candidates = append(candidates, keyPath(parts[:min(len(p), len(parts))]).String())
		if parts[len(parts)-1] == p[len(p)-1] && !strings.Contains(r.pattern, "*") {
			misplaced = append(misplaced, r.pattern)
		}
	}
	// In TOML, a key written below a table's header falls into that table.
	if len(misplaced) > 0 {
		return fmt.Sprintf("unknown key; did you mean %q?", misplaced[0])
	}
	if best := closest(p.String(), candidates); best != "" {
		return fmt.Sprintf("unknown key; did you mean %q?", best)
	}
	return "unknown key"
}

// choices lists the allowed values, and points at the one nearest to got.
func choices(got string, allowed []string) string {
	s := "use one of " + strings.Join(allowed, ", ")
	if best := closest(got, allowed); best != "" {
		s += fmt.Sprintf(" (did you mean %q?)", best)
	}
	return s
}

// closest returns the candidate nearest to s, or "" if none is near.
func closest(s string, candidates []string) string {
	best := ""
	limit := min(len(s)/3+2, 5)
	for _, c := range candidates {
		if d := distance(strings.ToLower(s), strings.ToLower(c)); d < limit {
			best = c
			limit = d
		}
	}
	return best
}

// distance counts the insertions, deletions and replacements from a to b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			above := row[j+1]
			row[j+1] = min(diagonal, row[j]+1, above+1)
			diagonal = above
		}
	}
	return row[len(b)]
}
