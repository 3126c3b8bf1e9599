//go:build unix

package web_test

import (
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// usableAfter resolves to the milliseconds from the start of the page's load
// until it has painted the tree and the first file's coloured lines.
const usableAfter = `new Promise(resolve => {
	const check = () => document.querySelector(".rv-tree button") && document.querySelector(".rv-file ins .hljs-keyword")
		? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(check);
	check();
})`

// BenchmarkLargeReview loads reviews of 20 and of 2,000 edited files in turn,
// from one repository, and reports the medians and their ratio.
func BenchmarkLargeReview(b *testing.B) {
	for name, script := range map[string]string{"committed": "git commit -qam Edit", "uncommitted": ""} {
		b.Run(name, func(b *testing.B) {
			s := newReviewSite(b, "", manyFiles(2000, "0")...)
			for _, count := range []int{20, 2000} {
				s.nextWork(script, manyFiles(count, "1")...)
				s.deckent("run", "Edit")
			}
			p := s.browse()
			load := func(task string) float64 {
				address := "http://" + s.url.Host + "/" + s.reviewOf(task)
				p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address))
				defer time.Sleep(300 * time.Millisecond) // for the diffs further down, which would slow the next load
				return eval[float64](p, usableAfter)
			}
			load("000-001") // so that neither pays for the browser's start
			var small, large []float64
			for b.Loop() {
				small = append(small, load("000-001"))
				large = append(large, load("000-002"))
			}
			slices.Sort(small)
			slices.Sort(large)
			middle := len(small) / 2
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(small[middle], "ms/20-files")
			b.ReportMetric(large[middle], "ms/2000-files")
			b.ReportMetric(large[middle]/small[middle], "ratio")
		})
	}
}
