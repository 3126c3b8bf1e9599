package directives_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/git-deckent/git-deckent/runner/brain/directives"
)

func parse(t *testing.T, text string) *directives.Document {
	t.Helper()
	doc, err := directives.Parse([]byte(text))
	require.NoError(t, err)
	return doc
}

func shop(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile("testdata/shop.md")
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestParseReadsEveryField(t *testing.T) {
	doc := parse(t, shop(t))
	assert.Equal(t, "Shop sprint", doc.Title)
	assert.Equal(t, "## Goal: Let customers pay by invoice\n\n## Quality Rules\n- Keep the tests green", doc.Rules)
	assert.True(t, doc.Headed)
	assert.Empty(t, doc.Warnings)
	assert.Equal(t, []directives.Task{{
		Number: 1, Line: 7, Title: "DB1 Store invoices",
		Description: "Add the table. See web/cart.go for the totals.\n\n```md\n## Task 9: only an example\n* Model: haiku\n```",
		Model:       "opus", Effort: "high", Priority: "CRITICAL",
		Directories: []string{"billing/"},
		FilesWrite:  []string{"billing/invoice.go", "Makefile", "docs/billing.md"},
		FilesRead:   []string{"go.mod"},
		Criteria:    "`go test ./billing | tail -1` prints ok", NoGo: "a migration loses rows",
	}, {
		Number: 4, Line: 28, Title: "Ödeme sayfası", Description: "- Route: /pay\n- Show the due date",
		Directories: []string{"./"}, DependsOn: []int{1}, Provider: "codex", Persona: "reviewer",
		Skills: []string{"css"}, ExcludedSkills: []string{"react"}, Checks: []string{"unit", "lint"},
	}}, doc.Tasks)
}

func TestSavingDoesNotChangeTheDocument(t *testing.T) {
	clean := shop(t)
	saved := []string{"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r")}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(saved[1])
		require.NoError(t, err)
		saved = append(saved, text)
	}
	for _, text := range saved {
		assert.Equal(t, parse(t, clean), parse(t, text))
	}
	assert.NotEqual(t, parse(t, clean).Digest, parse(t, clean+"more").Digest)
}

func TestTypingDoesNotChangeTheMeaning(t *testing.T) {
	clean := shop(t)
	sub := func(pattern, with string) string {
		return regexp.MustCompile("(?m)"+pattern).ReplaceAllString(clean, with)
	}
	const label = `^- (Model|Effort|Priority|Files|Scope|Reads|Depends on|Provider|Agent|Skills|Checks|Kapsam): (.*)$`
	const heading = `^## (\pL+ [14]): (.*)$`
	meaning := func(t *testing.T, text string) *directives.Document {
		doc := parse(t, text)
		doc.Text = ""
		doc.Digest = ""
		for i := range doc.Tasks {
			doc.Tasks[i].Line = 0
		}
		return doc
	}
	for name, text := range map[string]string{
		"stars":            sub(`^- `, "* "),
		"pluses":           sub(`^- `, "+ "),
		"dots":             sub(`^- `, "•\t"),
		"en dash bullets":  sub(`^- `, "– "),
		"numbered labels":  sub(label, "1. $1: $2"),
		"no bullets":       sub(label, "$1 : $2"),
		"bold key":         sub(label, "- **$1**: $2"),
		"bold colon":       sub(label, "**$1:** $2"),
		"bold value":       sub(label, "- $1: **$2**"),
		"bold line":        sub(label, "- **$1: $2**"),
		"underscores":      sub(label, "- __${1}:__ $2"),
		"values below":     sub(label, "- $1:\n  - $2"),
		"loose labels":     sub(label, "\n$0\n"),
		"comments":         sub(label, "$0 <!-- why -->\n<!--\n## Task 7: off\n```\n-->"),
		"no-break spaces":  sub(label, "-\u00a0$1:\u00a0$2\u00a0"),
		"colour codes":     sub(label, "\x1b[32m$0\x1b[0m"),
		"trailing spaces":  sub(`$`, "  "),
		"bold heading":     sub(heading, "## **$1: $2**"),
		"bold number":      sub(heading, "## **$1:** $2"),
		"bold title":       sub(heading, "## $1: **$2**"),
		"em dash":          sub(heading, "## $1 — $2"),
		"full stop":        sub(heading, "## $1. $2 ##"),
		"tight heading":    sub(heading, "##$1: $2"),
		"decomposed":       norm.NFD.String(clean),
		"upper case":       strings.NewReplacer("Görev", "GÖREV", "Kanıt", "KANIT", "Files", "FİLES", "high", "HİGH", "opus", "Opus").Replace(clean),
		"lower case":       strings.NewReplacer("Görev", "gorev", "CRITICAL", "crıtıcal", "NO-GO", "no–go").Replace(clean),
		"dash to exclude":  sub(`-react`, "–react"),
		"blank lines atop": "\n\n" + clean,
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, meaning(t, clean), meaning(t, text)) })
	}
}

func TestFilesWithNoTask(t *testing.T) {
	for _, tt := range []struct {
		text, why string
		blank     bool
	}{
		{"", "is empty", true},
		{"<!-- later -->\n", "is empty", true},
		{"# Plan\n## Goal\n---\n", "headings but no goal", true},
		{directives.Template("en"), "untouched template", true},
		{strings.ReplaceAll(directives.Template("tr"), "\n", "\r\n"), "untouched template", true},
		{"Make the cart faster.", "no list", false},
		{"# Goal: a faster cart", "no list", false},
		{strings.Replace(directives.Template("en"), "## Goal", "## Goal\nA faster cart", 1), "no list", false},
	} {
		doc := parse(t, tt.text)
		assert.Empty(t, doc.Tasks, tt.text)
		assert.Empty(t, doc.Warnings, tt.text)
		assert.Contains(t, doc.WhyEmpty, tt.why, tt.text)
		assert.Equal(t, tt.blank, doc.Blank, tt.text)
	}
}

func TestFilledTemplateLeaksNoGuidance(t *testing.T) {
	doc := parse(t, strings.Replace(directives.Template("tr"), "Görev 1:", "Görev 1: Giriş", 1))
	assert.Equal(t, []directives.Task{{Number: 1, Line: 7, Title: "Giriş"}}, doc.Tasks)
}

func TestPlainList(t *testing.T) {
	doc := parse(t, "Tidy up.\n\n- [ ] Rename the cart\n  Keep the URL.\n  - Files: cart.go\n- [x] Done already\n"+
		"- [ ] **Add search**\n  - Depends on: 1\n\n## Quality Rules\n- No new packages\n")
	assert.False(t, doc.Headed)
	assert.Equal(t, "Tidy up.\n\n## Quality Rules\n- No new packages", doc.Rules)
	assert.Equal(t, []directives.Task{
		{Number: 1, Line: 3, Title: "Rename the cart", Description: "Keep the URL.", FilesWrite: []string{"cart.go"}},
		{Number: 3, Line: 7, Title: "Add search", DependsOn: []int{1}},
	}, doc.Tasks)

	doc = parse(t, "- Rename the cart\n- **Add search**\n  - Depends on: 1\n\n## Quality Rules\n- No new packages\n")
	assert.False(t, doc.Listed)
	assert.Equal(t, []directives.Task{{Number: 1, Line: 1, Title: "Rename the cart"}, {Number: 2, Line: 2, Title: "Add search", DependsOn: []int{1}}}, doc.Tasks)

	doc = parse(t, "## Why\n- It is slow\n## Tasks\n5. Profile\n7. Cache\n")
	assert.Equal(t, []directives.Task{{Number: 5, Line: 4, Title: "Profile"}, {Number: 7, Line: 5, Title: "Cache"}}, doc.Tasks)
	assert.Equal(t, 2, parse(t, "1. One\n1. Two\n").Tasks[1].Number)
}

func ExampleParse() {
	doc, err := directives.Parse([]byte(`
## Task 1: Add the endpoint
- Scope: api

## Task 2: Document it
- Files: docs/api.md (new)
- Depends on: Task 1
`))
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, task := range doc.Tasks {
		fmt.Println(task.Number, task.Title, task.Directories, task.FilesWrite, task.DependsOn)
	}
	// Output:
	// 1 Add the endpoint [api/] [] []
	// 2 Document it [] [docs/api.md] [1]
}
