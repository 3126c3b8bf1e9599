package testrepo

import (
	"flag"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// givenFlags holds the flags that were on the command line, before Seed set any.
var givenFlags = sync.OnceValue(func() map[string]bool {
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	return given
})

// Seed makes the next property test try the same few cases each time. The flags
// -rapid.checks and -rapid.seed still ask for a longer search.
func Seed(t *testing.T, checks int) {
	given := givenFlags()
	for name, value := range map[string]string{"rapid.checks": strconv.Itoa(checks), "rapid.seed": "1", "rapid.nofailfile": "true"} {
		if !given[name] {
			require.NoError(t, flag.Set(name, value))
		}
	}
}
