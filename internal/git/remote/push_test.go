package remote

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheServersLink(t *testing.T) {
	for stderr, want := range map[string]string{
		"To https://x.org/a.git\n": "",
		"remote: See https://x.org/rules first\nremote:   https://x.org/a/new?b=c   \n": "https://x.org/a/new?b=c",
		"remote: Open one at https://x.org/new\n":                                       "https://x.org/new",
		"remote: javascript:alert(1)\nremote: https://me:secret@x.org/\n":               "",
		"remote: https://x.org/\x1b[2J\nremote: https://x.org/\u202e\n":                 "",
	} {
		assert.Equal(t, want, linkIn(stderr), stderr)
	}
}
