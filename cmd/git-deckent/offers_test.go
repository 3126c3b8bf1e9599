//go:build unix

package main

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// scenes are shell scripts that each leave the newest task in another situation.
var scenes = map[string]string{
	"passed":                  `work 'echo new >new'`,
	"passed and committed":    `work 'echo new >new; git add new; git commit -qm New'`,
	"failed its check":        `work 'touch bad'`,
	"failed to run":           `work 'echo new >new; false'`,
	"changed nothing":         `work true`,
	"edited since":            `work 'echo new >new'; echo more >"$(git deckent path 0-1)/more"`,
	"open and empty":          `git deckent new Hand`,
	"open with edits":         `echo new >"$(git deckent new Hand)/new"`,
	"landed":                  `work 'echo new >new'; git deckent land 0-1`,
	"landed, then edited":     `work 'echo new >new'; git deckent land 0-1; echo more >"$(git deckent path 0-1)/more"`,
	"done with unlanded work": `work 'echo new >new; git add new; git commit -qm New'; git deckent done 0-1`,
	"cleaned":                 `work 'echo new >new'; git deckent clean --discard 0-1`,
	"in conflict":             `work 'echo task >file'; echo user >file; git commit -qam User`,
	"unresolved":              `echo task >"$(git deckent new Hand)/file"; echo user >file; git commit -qam User; git deckent update 0-1 --resolve || true`,
	"lost its worktree":       `work 'echo new >new'; rm -rf "$(git deckent path 0-1)"`,
	"lost its .git file":      `work 'echo new >new'; rm "$(git deckent path 0-1)/.git"`,
	"built on a passed task":  `work 'echo new >new'; git deckent run --after 0-1 -- touch more`,
	"built on a changed task": `work 'echo new >new'; git deckent run --after 0-1 -- touch more; echo again >"$(git deckent path 0-1)/new"`,
	"built on a failed task":  `work 'touch bad'; git deckent run --after 0-1 -- mv bad good`,
	"reverted":                `work 'echo new >new'; git deckent land 0-1; git revert --no-edit HEAD`,
	"reverted, then edited":   `work 'echo new >new'; git deckent land 0-1; git revert --no-edit HEAD; echo more >"$(git deckent path 0-1)/more"`,
	"in the user's checkout":  `git deckent run --here -- touch new`,
	"lost its target":         `git switch -qc side; work 'echo new >new'; git switch -q main; git branch -qD side`,
}

// commandFor gives each action's command, in an order that leaves the most for those after it.
var commandFor = [][2]string{
	{"land", "land --dry-run"},
	{"verify", "verify"},
	{"ready", "ready"},
	{"land", "land --dry-run"},
	{"done", "done"},
	{"land", "land --dry-run"},
	{"clean", "clean"},
	{"discard", "clean --discard"},
	{"restore", "restore"},
	{"retry", "retry"},
}

var onlyReads = regexp.MustCompile(`^git deckent (review|logs|shell) `)

// offer is what the JSON of a task says can be done with it.
type offer struct {
	ID      string
	Actions []string
	Next    []struct{ Command string }
}

func TestNoOfferedActionIsRefused(t *testing.T) {
	inEachScene(t, func(t *testing.T, p playground) {
		taken := 0
		for _, pair := range commandFor {
			if task := newestOffer(p); slices.Contains(task.Actions, pair[0]) {
				assertNotRefused(p, "git deckent "+pair[1]+" "+task.ID)
				taken++
			}
		}
		assert.NotZero(t, taken)
	})
}

func TestNoNextStepIsRefused(t *testing.T) {
	inEachScene(t, func(t *testing.T, p playground) {
		for range 4 {
			for _, step := range newestOffer(p).Next {
				assertNotRefused(p, step.Command)
				if !onlyReads.MatchString(step.Command) {
					break // the other steps were for the task as it was
				}
			}
		}
		for _, step := range newestOffer(p).Next {
			assert.Regexp(t, onlyReads, step.Command, "a step that would change something is still offered, so it does not help")
		}
	})
}

func inEachScene(t *testing.T, test func(*testing.T, playground)) {
	testrepo.SkipIfShort(t)
	t.Parallel()
	path := pathWithBinary(t)
	for name, scene := range scenes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPlayground(t, path)
			p.env = append(p.env, "DECKENT_TRUST=1", "SHELL=true")
			set := p.try(p.repo, "sh", "-ec", `git init -q -b main
				printf '[checks]\ngood = "test ! -e bad"\n' >deckent.toml
				echo start >file
				git add .
				git commit -qm Start
				work() { git deckent run --title Work -- sh -c "$1" || true; }
				`+scene)
			require.True(t, set.ok, set.stderr)
			test(t, p)
		})
	}
}

func newestOffer(p playground) offer {
	var tasks []offer
	require.NoError(p.t, json.Unmarshal([]byte(p.gitIn(p.repo, "deckent", "list", "--all", "--json")), &tasks))
	return slices.MaxFunc(tasks, func(a, b offer) int { return strings.Compare(a.ID, b.ID) })
}

// assertNotRefused lets a command report bad news, such as a check that fails, but no error.
func assertNotRefused(p playground, command string) {
	got := p.try(p.repo, "sh", "-c", command)
	assert.NotRegexp(p.t, `(?m)^error: `, got.stderr, command)
}
