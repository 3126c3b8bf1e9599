// Package leak finds what in the environment would make a check read the user's
// own checkout, and so judge other code than the task's.
package leak

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/lazy"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/bounded"
	"github.com/git-deckent/git-deckent/state/config"
	"github.com/git-deckent/git-deckent/worktree"
)

// searchPaths are the variables in which a language looks for code.
var searchPaths = []string{"PYTHONPATH", "MYPYPATH", "NODE_PATH", "RUBYLIB", "RUBYOPT", "BUNDLE_GEMFILE", "PERL5LIB", "CLASSPATH", "GOWORK", "PATH"}

// toolFolder matches a folder of installed packages, which holds none of the project's own code.
var toolFolder = lazy.Compile(`/(node_modules|site-packages|vendor|\.[^/]+)(/|$)`)

// Find returns a sentence for each way in which the checks would read the checkout at home.
func Find(home string, checks []config.Check) (warnings []string) {
	if len(checks) == 0 {
		return nil
	}
	for _, name := range searchPaths {
		entries := entriesOf(name, checks)
		// Python imports the checkout itself as a package, from the folder above it.
		leadsHome := func(entry string) bool {
			return isOwnCode(entry, home) || name == "PYTHONPATH" && filepath.Clean(entry) == filepath.Dir(home)
		}
		if i := slices.IndexFunc(entries, leadsHome); i >= 0 {
			warnings = append(warnings, state.Say("%s names %s, which leads into your own checkout, so checks may read your files and not the task's", name, entries[i]).String())
		}
	}
	for _, prefix := range pythonPrefixes(home, checks) {
		if hasEditableInstall(prefix, home) {
			warnings = append(warnings, state.Say("the Python environment %s has an editable install of your own checkout, so checks may read your files and not the task's", prefix).String())
		}
	}
	if dir := os.Getenv("CARGO_TARGET_DIR"); filepath.IsAbs(dir) && exists(filepath.Join(home, "Cargo.toml")) {
		warnings = append(warnings, state.Say("CARGO_TARGET_DIR makes all checkouts build into %s, so checks may run what another has built", dir).String())
	}
	return warnings
}

// entriesOf lists the paths in a variable, as we have it and as a check sets it.
func entriesOf(name string, checks []config.Check) (entries []string) {
	values := []string{os.Getenv(name)}
	for _, check := range checks {
		for word := range strings.FieldsSeq(check.Command) {
			if value, sets := strings.CutPrefix(word, name+"="); sets {
				values = append(values, withHome(strings.Trim(value, `"';`)))
			}
		}
	}
	for _, value := range values {
		if name == "RUBYOPT" {
			value = strings.NewReplacer(" -I", ":", " -r", ":", " ", ":").Replace(" " + value)
		}
		for _, entry := range filepath.SplitList(value) {
			entries = append(entries, strings.TrimSuffix(entry, "/*"))
		}
	}
	return entries
}

// withHome expands the one variable that is sure to be the same in a check.
func withHome(text string) string {
	user := os.Getenv("HOME")
	return strings.NewReplacer("~/", user+"/", "$HOME", user, "${HOME}", user).Replace(text)
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// isOwnCode reports whether an absolute path leads into the checkout, to more than tools.
func isOwnCode(file, home string) bool {
	resolved, err := filepath.EvalSymlinks(file)
	if err != nil || !filepath.IsAbs(file) || !worktree.Inside(resolved, home) {
		return false
	}
	isVenv := exists(filepath.Join(resolved, "..", "pyvenv.cfg"))
	return !isVenv && !toolFolder.MatchString(filepath.ToSlash(strings.TrimPrefix(resolved, home)))
}

var absolutePath = lazy.Compile(`(?m)(?:^|[\s"'=])((?:/|[A-Z]:\\)[^"'\r\n]*)`)

// pythonPrefixes lists the Python installations that a check could use.
func pythonPrefixes(home string, checks []config.Check) (prefixes []string) {
	candidates := []string{os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX"), os.Getenv("UV_PROJECT_ENVIRONMENT"), os.Getenv("PYTHONUSERBASE")}
	if user, err := os.UserHomeDir(); err == nil && os.Getenv("VIRTUAL_ENV") == "" {
		candidates = append(candidates, filepath.Join(user, ".local"))
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if exists(filepath.Join(dir, "python3")) || exists(filepath.Join(dir, "python")) {
			candidates = append(candidates, filepath.Dir(dir), filepath.Join(filepath.Dir(dir), "local"))
			break
		}
	}
	for _, check := range checks {
		for word := range strings.FieldsSeq(withHome(check.Command)) {
			prefix, _, isProgram := strings.Cut(strings.Trim(word, `"'`), "/bin/")
			if isProgram && !filepath.IsAbs(prefix) && isCopied(home, prefix) {
				prefix = filepath.Join(home, prefix)
			}
			if isProgram {
				candidates = append(candidates, prefix)
			}
		}
	}
	for _, prefix := range candidates {
		if filepath.IsAbs(prefix) && !slices.Contains(prefixes, filepath.Clean(prefix)) {
			prefixes = append(prefixes, filepath.Clean(prefix))
		}
	}
	return prefixes
}

// isCopied reports whether .worktreeinclude names the folder. A copy of a venv leads where the original does.
func isCopied(home, folder string) bool {
	list, _ := bounded.ReadText(os.DirFS(home), ".worktreeinclude", bounded.MiB)
	return strings.Contains(string(list), filepath.Base(folder))
}

// hasEditableInstall reads the files by which pip, uv, poetry and setuptools point at a source folder.
func hasEditableInstall(prefix, home string) bool {
	installation := os.DirFS(prefix)
	for _, folder := range []string{"lib/*/*-packages/", "Lib/site-packages/"} {
		for _, name := range []string{"*.pth", "*.egg-link", "_*editable*.py"} {
			files, _ := fs.Glob(installation, folder+name)
			for _, file := range files {
				text, _ := bounded.ReadFile(installation, file, bounded.MiB)
				for _, found := range absolutePath().FindAllStringSubmatch(string(text), -1) {
					// A finder names a module without its ending.
					if isOwnCode(found[1], home) || isOwnCode(found[1]+".py", home) {
						return true
					}
				}
			}
		}
	}
	return false
}
