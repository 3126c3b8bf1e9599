package diffview

import (
	"bytes"
	"time"
)

// maxBlock bounds the lines held back for pairing.
const maxBlock = 200

// change is a line of a block: removed lines, and the added ones that follow them.
type change struct {
	line  []byte
	spans []Span
}

// hold keeps a line back if it may turn out to be half of a pair.
func (r *renderer) hold(line []byte) bool {
	if !r.highlight || r.budget <= 0 || !r.inHunk || len(line) == 0 {
		return false
	}
	if n := len(r.block); n == maxBlock || (n > 0 && line[0] == '-' && r.block[n-1].line[0] != '-') {
		r.flushBlock()
	}
	continues := len(r.block) > 0 && (line[0] == '+' || line[0] == '\\')
	if line[0] != '-' && !continues {
		return false
	}
	r.block = append(r.block, change{line: bytes.Clone(line)})
	return true
}

func (r *renderer) flushBlock() {
	if len(r.block) == 0 {
		return
	}
	start := time.Now()
	markWords(r.block, start.Add(r.budget))
	r.budget -= time.Since(start)
	for _, c := range r.block {
		r.content(c.line, c.spans)
		r.out.newline()
	}
	r.block = r.block[:0]
}

// markWords fills in the spans of the lines that pair up, until the deadline.
func markWords(block []change, deadline time.Time) {
	var removed, added []*change
	for i := range block {
		switch c := &block[i]; c.line[0] {
		case '-':
			removed = append(removed, c)
		case '+':
			added = append(added, c)
		}
	}
	if len(added) == 0 {
		return
	}
	before := tokenizeAll(removed)
	after := tokenizeAll(added)
	for _, p := range pairUp(before, after) {
		if time.Now().After(deadline) {
			return
		}
		removed[p.before].spans, added[p.after].spans = compare(before[p.before], after[p.after])
	}
}

func tokenizeAll(changes []*change) []tokens {
	all := make([]tokens, len(changes))
	for i, c := range changes {
		all[i] = tokenize(string(c.line[1:]))
	}
	return all
}

type pair struct{ before, after int }

// pairUp matches related lines in order, for the greatest total likeness. Going
// by position would mismatch every line after one that was inserted.
func pairUp(before, after []tokens) []pair {
	// best[i][j] is the greatest total for before[i:] and after[j:].
	best := make([][]float64, len(before)+1)
	for i := range best {
		best[i] = make([]float64, len(after)+1)
	}
	for i := len(before) - 1; i >= 0; i-- {
		for j := len(after) - 1; j >= 0; j-- {
			best[i][j] = max(best[i+1][j], best[i][j+1])
			if score := likeness(before[i], after[j]); score >= minLikeness {
				best[i][j] = max(best[i][j], best[i+1][j+1]+score)
			}
		}
	}
	var pairs []pair
	for i, j := 0, 0; i < len(before) && j < len(after); {
		switch best[i][j] {
		case best[i+1][j]:
			i++
		case best[i][j+1]:
			j++
		default:
			pairs = append(pairs, pair{i, j})
			i++
			j++
		}
	}
	return pairs
}
