package concern

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner/internal/judging"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestMain(m *testing.M) { testrepo.Main(m) }

// randomText is made up, and opens nothing.
const randomText = "4fT9xLq27ZbV0mKd81RsWc53YhNe6UaGjP0o"

func TestConcerns(t *testing.T) {
	cases := []struct {
		file, before, after string
		want                state.ConcernKind
	}{
		{"a_test.go", "", `	if short { t.Skip("slow") }`, state.ConcernSkip},
		{"b_test.go", "", "// Do not call t.Skip here.\nprint(\"t.Skip\")", ""},
		{"c_test.go", `t.Skip("old words")`, `t.Skip("new words")`, ""},
		{"a.test.js", "", "describe.only('a', () => {})", state.ConcernSkip},
		{"b.test.js", "", "model.fit(data); items.skip(2)", ""},
		{"ATest.java", "", "\r\n  @Disabled\r\n", state.ConcernSkip},
		{"a_spec.rb", "", "xit 'works' do", state.ConcernSkip},
		{"a.go", "", "x := 1 //nolint:all", state.ConcernSuppression},
		{"b.go", "", `const mark = "//nolint"`, ""},
		{"a.ts", "", "// @ts-nocheck", state.ConcernSuppression},
		{"a.py", "x = 1  # type: ignore", "x = 2  # type: ignore", ""},
		{"a.rs", "", "#![allow(warnings)]", state.ConcernSuppression},
		{"vendor/c.go", "", "//nolint", ""},
		{"notes.md", "", "Write # noqa there.", ""},
		{"moved_from.py", "import os  # noqa", "", ""},
		{"moved_to.py", "", "import os  # noqa", ""},

		{"a.env", "", "AWS_KEY=AKIA" + "Q3EGRZ7XW2LM5TNB", state.ConcernCredential},
		{"b.yml", "", "password: " + randomText, state.ConcernCredential},
		{"c.js", "", `const apiKey = "` + randomText + `"`, state.ConcernCredential},
		{"d.pem", "", "-----BEGIN " + "PRIVATE KEY-----\n" + randomText, state.ConcernCredential},
		{"e.conf", "", "url = postgres://app:h7Gk2mQp9@db.shop.io/main", state.ConcernCredential},
		{"f.js", "", "password = 'hunter2'; token = readToken(); url = 'postgres://app:h7Gk2mQp9@localhost/x'", ""},
		{"g.yml", "", "token: ${{ secrets.TOKEN }}\nsecret: your-key-goes-here-1234567890", ""},
		{"h.go", "", `if strings.HasPrefix(s, "-----BEGIN ` + `PRIVATE KEY-----") {`, ""},

		{"b.rs", "#[test]\nfn a() { check(1, 2) }", "#[test]\nfn a() { check(1, 3) }", state.ConcernInlineTest},
		{"c.rs", "#[test]\nfn b() { check(1, 2) }", "#[test]\nfn b() {\n    // Why.\n    check(\n1, 2,\n)\n}\n#[test]\nfn c() {}", ""},
		{"b.py", "    >>> add(2, 3)\n    5\n", "    >>> add(2, 3)\n    6\n", state.ConcernInlineTest},
		{"c.py", "    >>> sub(3, 2)\n    1\n    \"\"\"\n    pass\n", "    >>> sub(3, 2)\n    1\n    \"\"\"\n    return\n", ""},

		{".gitlab-ci.yml", "a", "", state.ConcernWorkflow},
		{".github/ISSUE_TEMPLATE/bug.yml", "", "a", ""},
		{".pre-commit-config.yaml", "", "a", state.ConcernHook},
		{"package.json", "{}", `{"scripts": {"postinstall": "sh x"}}`, state.ConcernHook},
		{"web/package.json", `{"dependencies": {"a": "1"}}`, `{"dependencies": {"a": "2"}}`, ""},
		{".codex/config.toml", "", "a", state.ConcernPermissions},
		{"small.png", "", "\x00", ""},
	}
	repo := testrepo.New(t)
	var before, after []string
	for _, c := range cases {
		before = append(before, c.file, c.before)
		after = append(after, c.file, c.after)
	}
	base := repo.Commit("Base", before...)
	tip := repo.Commit("Work", after...)
	opened, err := gitops.Open(t.Context(), repo.Dir)
	require.NoError(t, err)
	work, err := judging.Read(t.Context(), opened, config.Default(), base, tip)
	require.NoError(t, err)

	found := map[string]state.ConcernKind{}
	for _, concern := range Find(work) {
		found[concern.Path] += concern.Kind
		assert.NotContains(t, concern.Text, randomText)
	}
	for _, c := range cases {
		assert.Equal(t, c.want, found[c.file], c.file)
	}
}
