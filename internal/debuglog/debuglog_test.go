package debuglog

import (
	"errors"
	"log"
	"log/slog"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhatIsLogged(t *testing.T) {
	previous := slog.Default()
	t.Cleanup(func() {
		slog.SetDefault(previous)
		log.SetOutput(os.Stderr)
	})
	for _, test := range []struct {
		value                  string
		detached               bool
		wantsDebug, wantsError bool
	}{
		{"", false, false, false},
		{"", true, false, true},
		{"debug", false, true, true},
		{"DEBUG", true, true, true},
	} {
		t.Setenv(Variable, test.value)
		var out strings.Builder
		require.NoError(t, Setup(&out, test.detached))
		slog.Debug("a decision")
		slog.Error("a failure")
		log.Print("a panic")
		assert.Equal(t, test.wantsDebug, strings.Contains(out.String(), "a decision"), test)
		assert.Equal(t, test.wantsError, strings.Contains(out.String(), "a failure"), test)
		assert.Contains(t, out.String(), "a panic", test)
	}
}

func TestSecretsInURLsAreMasked(t *testing.T) {
	for text, want := range map[string]string{
		"clone https://me:secret@host/a.git dir":  "clone https://***@host/a.git dir",
		"https://secret@host/a ssh://b:c@d/e":     "https://***@host/a ssh://***@d/e",
		"https://me:se@c/ret@host/a":              "https://***@host/a",
		"https://host/a?token=secret next":        "https://host/a?*** next",
		"https://me:secret@host/a?token=secret":   "https://***@host/a?***",
		"https://me:sec?ret@host/a":               "https://***",
		"https://host/a me@example.test HEAD@{1}": "https://host/a me@example.test HEAD@{1}",
	} {
		assert.Equal(t, want, maskURLs(nil, slog.String("args", text)).Value.String())
		assert.Equal(t, want, maskURLs(nil, slog.Any("error", errors.New(text))).Value.String())
	}
}
