//go:build unix

package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASentenceBeginsWithACapitalUnlessItBeginsWithAPath(t *testing.T) {
	t.Parallel()
	p := newSite(t, "a.txt", "a\n").browse()
	got := eval[[]string](p, `import("./lib/format.js").then(({sentence}) => ["it failed", "otherwise, wait", "a.txt is gone"].map(sentence))`)
	assert.Equal(t, []string{"It failed", "Otherwise, wait", "a.txt is gone"}, got)
}
