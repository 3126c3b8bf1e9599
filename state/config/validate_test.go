package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state/config"
)

func TestValidateTakesAnyPart(t *testing.T) {
	for _, partial := range []string{
		``, `{}`, `{"mode": "economic", "language": "en"}`, "\ufeff{\r\n\"mode\": \"max_plan\"}\r\n",
		`{"modes": {"api": {"max_workers": 2}}, "unknown": 1}`,
	} {
		assert.NoError(t, config.Validate([]byte(partial)), partial)
	}
}

func TestValidateNamesEveryProblem(t *testing.T) {
	for partial, named := range map[string][]string{
		`{"mode": "invalid", "language": "xx"}`: {"mode", "language"},
		`{"agent": "nobody"}`:                   {"agent"},
		`{"notify": "echo"}`:                    {"notify"},
		`[]`:                                    {"a JSON object"},
		`{"mode"`:                               {"line 1"},
	} {
		var invalid *config.ValidationError
		require.ErrorAs(t, config.Validate([]byte(partial)), &invalid, partial)
		require.Len(t, invalid.Errors, len(named), partial)
		for i, name := range named {
			assert.Contains(t, invalid.Errors[i], name)
		}
	}
}
