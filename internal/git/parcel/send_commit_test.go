package parcel

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCommitTravelsWithItsBaseAndNothingOlder(t *testing.T) {
	p := newTripWithHistory(t)
	older := p.options.Base
	newer := p.here.Commit("newer", "a", "newer\n")
	for commit, base := range map[string]string{newer: older, older: newer} {
		var parcel bytes.Buffer
		require.NoError(t, SendCommit(t.Context(), &parcel, p.checkout.Repo, commit, SendOptions{Base: base}))
		p.unpack(&parcel)

		assert.Equal(t, commit, p.there.Git("rev-parse", "HEAD"))
		assert.ElementsMatch(t, []string{newer, older}, strings.Fields(p.there.Git("rev-list", commit, base)))
	}
}
