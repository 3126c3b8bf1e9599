package scratch

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-deckent/git-deckent/runner/internal/lazy"
)

// installer is a program that turns a lockfile into a folder of packages.
type installer struct {
	// verbs are the words after the program's name that make it install.
	verbs     []string
	lockfiles []string
	// version is a shell command that prints all the versions which matter.
	version string
	*ecosystem
}

// ecosystem is what the installers of one language share.
type ecosystem struct {
	output string
	// inputs matches the path of a file in the checkout that an install depends on.
	inputs lazy.Regexp
	// local finds, in a manifest or a lockfile, a package that is made from the checkout's own files.
	local lazy.Regexp
	// variables matches the names of those that configure the installer.
	variables lazy.Regexp
	// userFiles are its configuration outside the checkout.
	userFiles []string
}

// patchesAndArchives are inputs in every ecosystem.
const patchesAndArchives = `|(^|/)patches/|\.(patch|diff|tgz|tar|tar\.gz|whl|zip)$`

var node = &ecosystem{
	output: "node_modules",
	inputs: lazy.Compile(`(^|/)(package\.(json5?|yaml)|package-lock\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|` +
		`\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.[cm]js|binding\.gyp)$|(^|/)\.yarn/` + patchesAndArchives),
	local:     lazy.Compile(`\b(file|link|portal|workspace):[^\s"',(){}#]+|@\.{0,2}/[^\s"',:]*|"link":\s*true|"workspaces"|\bpnpmfile`),
	variables: lazy.Compile(`(?i)^(npm_|pnpm_|yarn_|corepack_|node_)`),
	userFiles: []string{
		"$HOME/.npmrc", "$HOME/.yarnrc", "$HOME/.yarnrc.yml", "$HOME/.config/pnpm/rc", "$XDG_CONFIG_HOME/pnpm/rc", "$HOME/.config/pnpm/config.yaml",
		"$HOME/Library/Preferences/pnpm/rc", "$PREFIX/etc/npmrc", "/etc/npmrc", "/usr/local/etc/npmrc",
	},
}

var python = &ecosystem{
	output:    ".venv",
	inputs:    lazy.Compile(`(^|/)(pyproject\.toml|uv\.lock|uv\.toml|\.python-versions?)$` + patchesAndArchives),
	local:     lazy.Compile(`\{ *(editable|directory|path) = "[^"]*`),
	variables: lazy.Compile(`^(UV_|PYTHON)`),
	userFiles: []string{"$HOME/.config/uv/uv.toml", "$XDG_CONFIG_HOME/uv/uv.toml", "/etc/uv/uv.toml"},
}

var installers = map[string]installer{
	"npm":  {[]string{"ci", "clean-install", "install", "i"}, []string{"package-lock.json", "npm-shrinkwrap.json"}, "npm --version && node --version", node},
	"pnpm": {[]string{"install", "i"}, []string{"pnpm-lock.yaml"}, "pnpm --version && node --version", node},
	"yarn": {[]string{"install"}, []string{"yarn.lock"}, "yarn --version && node --version", node},
	"uv":   {[]string{"sync"}, []string{"uv.lock"}, `uv --version && python=$(uv python find) && echo "$python" && "$python" --version`, python},
}

// flagsWithValues take the next word. Any other word that is no flag could name a package.
var flagsWithValues = []string{
	"--omit", "--include", "--prefix", "--loglevel", "--registry", "--reporter", "--dir", "--cwd",
	"--group", "--no-group", "--only-group", "--extra", "--python",
}

// installCall is a set-up command that starts with an installer.
type installCall struct {
	installer
	// enter is the "cd FOLDER && " before it, if any. It starts command and rest too.
	enter string
	// command runs the installer alone, and rest is whatever follows its "&&".
	command, rest string
	noScripts     bool
}

// parseInstall reads "[cd FOLDER &&] INSTALLER VERB [FLAGS] [&& MORE]", and nothing else.
func parseInstall(command string) (call installCall, ok bool) {
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil || len(script.Stmts) != 1 {
		return call, false
	}
	chain := chainOf(script.Stmts[0])
	if words := plainWords(chain[0]); len(words) == 2 && words[0] == "cd" && len(chain) > 1 {
		call.enter = "cd " + words[1] + " && "
		chain = chain[1:]
	}
	words := plainWords(chain[0])
	if len(words) < 2 {
		return call, false
	}
	call.installer = installers[words[0]]
	if !slices.Contains(call.verbs, words[1]) {
		return call, false
	}
	for i := 2; i < len(words); i++ {
		if !strings.HasPrefix(words[i], "-") && !slices.Contains(flagsWithValues, words[i-1]) {
			return call, false
		}
	}
	call.noScripts = slices.Contains(words, "--ignore-scripts") && words[0] != "uv"
	call.command = call.enter + strings.Join(words, " ")
	if len(chain) > 1 {
		call.rest = call.enter + command[chain[1].Pos().Offset():]
	}
	return call, true
}

// chainOf splits a statement at each "&&".
func chainOf(statement *syntax.Stmt) []*syntax.Stmt {
	if both, ok := statement.Cmd.(*syntax.BinaryCmd); ok && both.Op == syntax.AndStmt && isPlain(statement) {
		return append(chainOf(both.X), both.Y)
	}
	return []*syntax.Stmt{statement}
}

func isPlain(statement *syntax.Stmt) bool {
	return !statement.Negated && !statement.Background && len(statement.Redirs) == 0
}

// plainWords returns nil unless the statement is a command of unquoted, fixed words.
func plainWords(statement *syntax.Stmt) (words []string) {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || !isPlain(statement) || len(call.Assigns) > 0 {
		return nil
	}
	for _, word := range call.Args {
		if word.Lit() == "" || strings.ContainsAny(word.Lit(), "*?[~") {
			return nil
		}
		words = append(words, word.Lit())
	}
	return words
}

var archive = lazy.Compile(`\.(tgz|tar|tar\.gz|whl|zip):?$`)

// hasLocalPackage reports whether a manifest or a lockfile names a package that is no archive, and comes from no registry.
func (e *ecosystem) hasLocalPackage(content []byte) bool {
	return slices.ContainsFunc(e.local().FindAll(content, -1), func(found []byte) bool { return !archive().Match(found) })
}

var (
	// installScripts run when a package is installed, and projectScripts also when the project itself is.
	installScripts = []string{"preinstall", "install", "postinstall"}
	projectScripts = append([]string{"prepublish", "preprepare", "prepare", "postprepare", "dependencies", "pnpm:devPreinstall"}, installScripts...)
	// installedManifest matches the files at the top of an installed package that can make it run something.
	installedManifest = lazy.Compile(`(^|/)node_modules/(@[^/]+/)?[^/]+/(package\.json|binding\.gyp)$`)
)

// runsScript reports whether installing runs one of the scripts because of this file. A script may read the source.
func (c installCall) runsScript(name string, content []byte, scripts []string) bool {
	switch path.Base(name) {
	case "binding.gyp", "package.json5", "package.yaml":
		return !c.noScripts
	case "package.json":
		var manifest struct{ Scripts map[string]json.RawMessage }
		err := json.Unmarshal([]byte(strings.TrimPrefix(string(content), "\ufeff")), &manifest)
		return !c.noScripts && (err != nil || slices.ContainsFunc(scripts, func(script string) bool { return manifest.Scripts[script] != nil }))
	}
	return strings.HasPrefix(path.Base(name), ".pnpmfile.")
}
