package pulls

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
)

func TestBranchNamesAreReadableAndValid(t *testing.T) {
	for title, want := range map[string]string{
		"Add the login page":                           "deckent/000-001-add-the-login-page",
		"Sıralı çıktı: café.lock":                      "deckent/000-001-sirali-cikti-cafe-lock",
		"修复 ../@{":                                     "deckent/000-001",
		"Make the scheduler wait for every dependency": "deckent/000-001-make-the-scheduler-wait-for-every",
		strings.Repeat("a", 90):                        "deckent/000-001-" + strings.Repeat("a", maxSlug),
		"Use ghp_" + strings.Repeat("aB3", 12):         "deckent/000-001-use-redacted",
	} {
		name := wantedName([]*state.Task{{ID: "000-001", Brief: state.Brief{Title: title}}})
		assert.Equal(t, want, name)
		assert.True(t, gitops.ValidBranch(name), name)
	}
}

func TestATakenNameGetsANumber(t *testing.T) {
	assert.Equal(t, "deckent/a", firstFree("deckent/a", []string{"deckent/ab", "a", ""}))
	assert.Equal(t, "deckent/a-4", firstFree("deckent/a", []string{"deckent/a", "Deckent/A-2", "deckent/a-3/mine"}))
}

func TestTemplatesAreFoundWhereForgesLook(t *testing.T) {
	for paths, want := range map[string]string{
		"README.md src/pull_request_template.md":                                "",
		".github/PULL_REQUEST_TEMPLATE.md docs/pull_request_template.md":        ".github/PULL_REQUEST_TEMPLATE.md",
		"Docs/Pull_Request_Template.txt":                                        "Docs/Pull_Request_Template.txt",
		".gitea/pull_request_template.yaml PULL_REQUEST_TEMPLATE":               "PULL_REQUEST_TEMPLATE",
		".github/PULL_REQUEST_TEMPLATE/a.md":                                    ".github/PULL_REQUEST_TEMPLATE/a.md",
		".github/PULL_REQUEST_TEMPLATE/a.md .github/PULL_REQUEST_TEMPLATE/b.md": "",
	} {
		assert.Equal(t, want, templateAmong(strings.Fields(paths)), paths)
	}
	assert.Equal(t, "- [ ] Tested", plainTemplate("\ufeff---\r\nname: Change\r\n---\r\n- [ ] Tested\r\n"))
	assert.Equal(t, "---\nWhy?\n---\nHow?", plainTemplate("---\nWhy?\n---\nHow?\n"), "two rules are no front matter")
}
