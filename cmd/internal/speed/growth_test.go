//go:build linux

package speed

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkTenfold compares our own commands at ten times a size with that size.
func BenchmarkTenfold(b *testing.B) {
	for _, work := range []struct {
		name string
		at   func(b *testing.B, scale int) side
	}{
		{"files/new", func(b *testing.B, scale int) side { return newTask(newProject(b, "", scale)) }},
		{"files/spare", func(b *testing.B, scale int) side { return newFromSpare(newProject(b, "", scale)) }},
		{"files/clean", func(b *testing.B, scale int) side { return cleaning(newProject(b, "", scale), "1") }},
		{"files/review", func(b *testing.B, scale int) side { return reviewing(newProject(b, "", scale)) }},
		{"tasks/list", func(b *testing.B, scale int) side { return listing(newProject(b, "src/runtime", 1), 10*scale) }},
		{"tasks/conflicts", func(b *testing.B, scale int) side { return predicting(newProject(b, "src/runtime", 1), 10*scale) }},
		{"lines/review", longReview},
	} {
		b.Run(work.name, func(b *testing.B) {
			large, small := compare(b, (*pairs+2)/3, work.at(b, 10), work.at(b, 1))
			megabytes := func(s sample) float64 { return float64(s.peakBytes) / 1e6 }
			b.ReportMetric(median(large, megabytes), "peak-MB")
			b.ReportMetric(median(small, megabytes), "peak-MB-against")
		})
	}
}

// longReview shows a diff of 50,000 lines for each step of scale, in colour and with word highlights.
func longReview(b *testing.B, scale int) side {
	p := newProject(b, "src/fmt", 1)
	p.sh(`write() { for n in $(seq "$1"); do seq -f "line %g of file $n has the $2 text" 500 >"long$n"; done; }
		write "$1" old; git add -A; git commit -qm Long; cd "$(git deckent new)"; write "$1" new`, fmt.Sprint(50*scale))
	return side{in: p, script: "git deckent review 000-001 --color always", check: func(string) {
		require.Equal(b, fmt.Sprint(50000*scale), p.sh(`grep -c 'has the' ~/output`))
	}}
}
