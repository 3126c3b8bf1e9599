package config_test

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/git-deckent/git-deckent/state/config"
)

func TestLaterLayersWin(t *testing.T) {
	home := newProject(t)
	assert.Equal(t, config.Default().Settings(), load(t, "").Settings())

	for _, layer := range []struct{ dir, name, content, source string }{
		{config.UserDir(), "deckent.toml", `target = "~/.deckent/deckent.toml"`, "~/.deckent/deckent.toml"},
		{config.UserDir(), "config.json", `{"target": "~/.deckent/config.json"}`, "~/.deckent/config.json"},
		{home, projectTOML, `target = "deckent.toml"`, projectTOML},
		{home, projectJSON, `{"target": ".deckent/config.json"}`, projectJSON},
	} {
		write(t, layer.dir, layer.name, layer.content)
		c := load(t, home)
		assert.Equal(t, layer.source, c.Target)
		assert.Equal(t, layer.source, setting(t, c, "target").Source)
		assert.Equal(t, layer.dir != home, c.FromUser("target"))
	}

	t.Setenv("DECKENT_TARGET", "release")
	t.Setenv("DECKENT_MAX_WORKERS", "7")
	c := load(t, home)
	assert.Equal(t, "release", c.Target)
	assert.Equal(t, "DECKENT_TARGET", setting(t, c, "target").Source)
	assert.Equal(t, 7, c.Active().MaxWorkers)
	assert.Equal(t, filepath.Base(home), c.ProjectName)
}

func TestChecksKeepTheirOrder(t *testing.T) {
	home := newProject(t)
	write(t, config.UserDir(), "deckent.toml", `checks = {z = "1", m = "2", a = "3"}`)
	write(t, home, projectTOML, "[checks]\n'go.vet' = '4'\nb = '5'\nz = '6'")
	write(t, home, projectJSON, `{"checks": {"y": "7", "m": "", "c": "8", "a": null}}`)
	var got []string
	for _, check := range load(t, home).Checks {
		got = append(got, check.Name+"="+check.Command)
	}
	assert.Equal(t, []string{"z=6", "a=3", "go.vet=4", "b=5", "y=7", "c=8"}, got)
}

func TestDeckentFileLoads(t *testing.T) {
	home := newProject(t)
	write(t, home, projectJSON, `{"mode": "pro_plan", "notify_url": null, "language": null, "providers": {"brain": "x"},
		"brain_planning": "ai", "modes": {"pro_plan": {"max_workers": 2, "extra": 1}, "turbo": {"max_workers": 0}}}`)
	c := load(t, home)
	assert.Equal(t, "economic", c.Mode)
	assert.Equal(t, config.Mode{MaxWorkers: 2, BrainModel: "sonnet", DefaultModel: "sonnet", BrainPlanning: "ai"}, c.Active())
	assert.Len(t, c.Modes, 4)
}

func TestAgentsMergeKeyByKey(t *testing.T) {
	home := newProject(t)
	write(t, config.UserDir(), "deckent.toml", "agents.Mine.command = ['sh', 'x']\nagents.gemini.models.opus = 'big'")
	write(t, home, projectTOML, "agent = 'MINE'\nagents.gemini.models.haiku = 'small'")
	c := load(t, home)
	assert.Equal(t, "command", c.Agents[c.Agent].Protocol)
	assert.Equal(t, []string{"gemini", "--acp"}, c.Agents["gemini"].Command)
	assert.Equal(t, map[string]string{"opus": "big", "haiku": "small"}, c.Agents["gemini"].Models)
}

func TestEveryProblemIsReported(t *testing.T) {
	home := newProject(t)
	write(t, config.UserDir(), "deckent.toml", "mode = 'api'\nscope = \n")
	write(t, config.UserDir(), "config.json", "{\n\"mode\": \"api\",\n}")
	write(t, home, projectTOML, `max_worker = 3
mode = "balance"
task_timeout = 30
coverage_threshold = nan
notify = "x"
agent = "codx"
[worktree]
scope = "warn"
[agents.claud]
allow = ["x"]
[modes.turbo]`)
	write(t, home, projectJSON, `{"max_fix_retries": 1.5, "sandbox": 1, "api_token": 1234, "target": "--x", "coverage_report": "../x"}`)
	t.Setenv("DECKENT_MAX_WORKERS", "0")

	_, err := config.Load(home)
	got := problems(t, err)
	want := []string{
		`~/.deckent/deckent.toml: line 2: `,
		`~/.deckent/config.json: line 3: `,
		`deckent.toml: max_worker: unknown key; did you mean "max_workers"?`,
		`deckent.toml: mode: "balance" is not allowed; use one of performance, balanced, economic, api (did you mean "balanced"?)`,
		`deckent.toml: task_timeout: must be a positive duration`,
		`deckent.toml: coverage_threshold: must be a number from 0 to 100`,
		`deckent.toml: notify: a project may not set this`,
		`deckent.toml: worktree.scope: unknown key; did you mean "scope"?`,
		`deckent.toml: modes.turbo: unknown mode`,
		`.deckent/config.json: max_fix_retries: must be a whole number`,
		`.deckent/config.json: sandbox: must be a table, not a number`,
		`.deckent/config.json: api_token: must be a string, not a number`,
		`.deckent/config.json: target: "--x" must not start with a dash`,
		`.deckent/config.json: coverage_report: "../x" must be a relative path`,
		`DECKENT_MAX_WORKERS: max_workers: must be a number from 1 to 1000`,
		`deckent.toml: agent: "codx" is not allowed`,
		`deckent.toml: agents.claud.command: an agent needs a command (did you mean the agent "claude"?)`,
	}
	require.Len(t, got, len(want))
	for i := range want {
		assert.Contains(t, got[i], want[i])
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	home := newProject(t)
	files := map[string]string{
		projectTOML: "mode = 'balanced'\n[checks]\ntest = '''\necho ğ\ntrue'''\n",
		projectJSON: "{\n\"scope\": \"enforce\"\n}\n",
	}
	for name, content := range files {
		write(t, home, name, content)
	}
	want := load(t, home)

	messy := strings.NewReplacer("\n", "\r\n", "balanced", "Balanced", "enforce", "ENFORCE")
	for _, encode := range []func(string) (string, error){
		unicode.UTF8.NewEncoder().String,
		unicode.UTF8BOM.NewEncoder().String,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String,
		unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String,
	} {
		for name, content := range files {
			saved, err := encode(messy.Replace(content))
			require.NoError(t, err)
			write(t, home, name, saved)
		}
		assert.Equal(t, want, load(t, home))
	}
}

func TestOddFilesAreRefused(t *testing.T) {
	home := newProject(t)
	write(t, home, projectTOML, strings.Repeat("#", 1<<20+1))
	write(t, home, projectJSON+"/inside", "")
	_, err := config.Load(home)
	assert.Equal(t, []string{"deckent.toml: larger than 1 MiB", ".deckent/config.json: not a regular file"}, problems(t, err))
}

func TestProjectInTheHomeDirectory(t *testing.T) {
	newProject(t)
	write(t, config.UserDir(), "config.json", `{"notify": "true", "checks": {"a": "true"}}`)
	c := load(t, filepath.Dir(config.UserDir()))
	assert.True(t, c.FromUser("notify"))
	assert.Empty(t, c.NeedsTrust)
}

func TestFrozenCopyLacksOnlyTheToken(t *testing.T) {
	home := newProject(t)
	write(t, home, projectTOML, "api_token = 'hush'\ntask_timeout = '90m'\nmax_workers = 2\nchecks = {z = '1', a = '2'}")
	c := load(t, home)
	assert.Equal(t, "hush", c.APIToken)
	assert.NotContains(t, string(setting(t, c, "api_token").Value), "hush")

	data, err := json.Marshal(c)
	require.NoError(t, err)
	assert.Contains(t, string(data), `"task_timeout":"1h30m"`)
	assert.NotContains(t, string(data), "hush")
	assert.NotContains(t, string(data), "null")

	var frozen config.Config
	require.NoError(t, json.Unmarshal(data, &frozen))
	frozen.APIToken = c.APIToken
	assert.EqualExportedValues(t, c, &frozen)
}

func TestExampleFileAndManualCoverEveryKey(t *testing.T) {
	home := newProject(t)
	example := read(t, "../..", "deckent.toml.example")
	manual := read(t, "../..", "docs/configuration.md")

	write(t, home, projectTOML, example)
	c := load(t, home)
	c.ProjectName = ""
	assert.EqualExportedValues(t, config.Default(), c, "the keys in force are the defaults")

	enabled := regexp.MustCompile(`(?m)^# (\w+ = |\[)`).ReplaceAllString(example, "$1")
	write(t, config.UserDir(), "deckent.toml", enabled)
	anyName := regexp.MustCompile(`^(modes|agents|executors|checks)\.\w+`)
	inExample := map[string]bool{}
	for _, s := range load(t, "").Settings() {
		key := anyName.ReplaceAllString(s.Key, "$1.*")
		inExample[key] = inExample[key] || s.Source != "default"
	}
	for key, found := range inExample {
		assert.True(t, found, "the example lacks %s", key)
		assert.Contains(t, manual, strings.Trim(key[strings.LastIndex(key, ".")+1:], "*"))
	}
}

func TestHarmless(t *testing.T) {
	for _, key := range []string{"mode", "language", "agent", "max_workers", "modes.pro_plan.max_workers"} {
		assert.True(t, config.Harmless(key), key)
	}
	for _, key := range []string{
		"", "modes", "mode.", "mode.x", "modes.*.max_workers", "modes.api.budget_per_sprint", "checks.mode", "target", "scope",
		"api_token", "notify", "mcp_auto_approve", "worktree.root", "worktree.setup", "sandbox.writable",
		"agents.claude.allow", "coverage_report", "coverage_threshold", "human_checkpoints", "needs_trust",
	} {
		assert.False(t, config.Harmless(key), key)
	}
}
