package httpapi

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyTheDashboardListsItsProject(t *testing.T) {
	t.Parallel()
	for verb, isListed := range map[string]bool{"serve": false, "web": true} {
		s := newSite(t).start(verb)
		id := s.get("/api/projects").at("0.id")
		s.get("/api/tasks?projectId=" + id)
		if list := s.deckent("project", "list", "--json"); isListed {
			assert.Contains(t, list, id)
		} else {
			assert.NotContains(t, list, id)
		}
	}
}
