package judging

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state/config"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestMain(m *testing.M) { testrepo.Main(m) }

// Each case changes every file, and lists those that then count as judging.
func TestScriptsThatChecksRun(t *testing.T) {
	for _, c := range []struct {
		check string
		files []string
		want  []string
	}{
		{`timeout 5 env A=1 ./gate -v`, []string{"gate", "", "other", ""}, []string{"gate"}},
		{`test "$(sh calc.sh)" = 4 && python3 app.py >out && grep -c x notes.txt`, []string{"calc.sh", "", "app.py", "", "notes.txt", ""}, nil},
		{`sh check.sh | tee log`, []string{"check.sh", ". ./calc.sh\n. ./helpers.sh\nsh tool.sh input\n", "calc.sh", "", "helpers.sh", "", "tool.sh", ""}, []string{"check.sh", "helpers.sh"}},
		{`bash -ec 'cd web && node gate.js'`, []string{"web/gate.js", "require('./assert'); require('./calc')", "web/assert.js", "", "web/calc.js", ""}, []string{"web/assert.js", "web/gate.js"}},
		{`python3 src/app.py --self-check && shellcheck scripts/deploy.sh`, []string{"src/app.py", "", "scripts/deploy.sh", ""}, nil},
		{`node --check a.js && ruby -wc b.rb && bash -n c.sh`, []string{"a.js", "", "b.rb", "", "c.sh", ""}, nil},
		{`make`, []string{"Makefile", "DIR = tools\nGATE := $(DIR)/a.sh\nall:\n\tsh $(GATE)\n", "tools/a.sh", ""}, []string{"Makefile", "tools/a.sh"}},
		{`npm test --workspaces`, []string{"web/package.json", `{"scripts": {"test": "node a.js"}}`, "web/a.js", ""}, []string{"web/a.js"}},
		{`lint --config rules.yml src`, []string{"rules.yml", ""}, []string{"rules.yml"}},
		{`for s in ci/*.sh; do sh "$s"; done`, []string{"ci/a.sh", "", "ci/notes", ""}, []string{"ci/a.sh"}},
		{`go run ./tools/gate`, []string{"tools/gate/main.go", "", "main.go", ""}, []string{"tools/gate/main.go"}},
		{
			`make check`,
			[]string{"Makefile", "run:\n\tsh a.sh\nstyle:\n\t@$(PYTHON) b.py\r\nbuild:\n\tsh d.sh\ncheck: style build\n\t-sh c.sh\n", "a.sh", "", "b.py", "", "c.sh", "", "d.sh", ""},
			[]string{"Makefile", "b.py", "c.sh"},
		},
		{
			`npm test`,
			[]string{"package.json", `{"scripts": {"pretest": "node a.js", "test": "npm run unit", "unit": "node b.js", "start": "node c.js"}}`, "a.js", "", "b.js", "", "c.js", ""},
			[]string{"a.js", "b.js"},
		},
	} {
		t.Run(c.check, func(t *testing.T) {
			t.Parallel()
			repo := testrepo.New(t, c.files...)
			changed := slices.Clone(c.files)
			for i := 1; i < len(changed); i += 2 {
				changed[i] += "\n"
			}
			repo.Commit("Work", changed...)
			opened, err := gitops.Open(t.Context(), repo.Dir)
			require.NoError(t, err)
			work, err := Read(t.Context(), opened, config.Default(), repo.Git("rev-parse", "HEAD~"), repo.Git("rev-parse", "HEAD"))
			require.NoError(t, err)
			edits, err := work.Edits(t.Context(), []config.Check{{Command: c.check}})
			require.NoError(t, err)
			assert.Equal(t, c.want, edits.Paths)
		})
	}
}

const rustFile = `fn quote<'a>(s: &'a str) -> char { /* } */ '{' }
const TEXT: &str = r#"#[test] fn not_one() { " }"#;

#[cfg(test)]
use std::{fmt, io};

#[cfg(test)]
mod tests {
    #[should_panic]
    #[tokio::test]
    async fn first() { assert_eq!("}", "\"}"); } // }

    fn helper() {}
}

fn after() {}
`

func TestInlineTestsAreToldFromCode(t *testing.T) {
	assert.Equal(t, []InlineTest{{"first", `#[should_panic]#[tokio::test]asyncfnfirst(){assert_eq!("}","\"}");}`}}, InlineTests("a.rs", rustFile))
	code, tests := splitInline(rustFile)
	assert.Contains(t, code[0], "not_one")
	assert.Equal(t, "\n\nfn after() {}\n", code[2])
	assert.Equal(t, "#[cfg(test)]\nuse std::{fmt, io};", tests[0])
	assert.Contains(t, tests[1], "fn helper() {}\n}")
}

func TestInlineTestsGoBackWhereTheyStood(t *testing.T) {
	const code = "fn a() {}\n"
	const tested = code + "\n#[test]\nfn b() {}\n"
	assert.Equal(t, rustFile, withInlineTests("a.rs", strings.Replace(rustFile, "fn helper", "#[test] fn second", 1), rustFile))
	assert.Equal(t, tested, withInlineTests("a.rs", code, tested))
	assert.Equal(t, code, withInlineTests("a.rs", tested, code))
	assert.Equal(t, tested, withInlineTests("a.rs", "#![cfg(not(test))]\n"+tested, tested))
}

func FuzzInlineTests(f *testing.F) {
	for _, seed := range []string{rustFile, `#[test]`, `r#"`, `#[cfg(test)] }`, `'\`, "#[test] fn a() { /*"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		InlineTests("a.rs", source)
		assert.Equal(t, source, withInlineTests("a.rs", source, source))
	})
}
