package judging

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/runner/internal/lazy"
	"github.com/git-deckent/git-deckent/state/config"
)

// maxScripts bounds how many files are read to find out what the checks run.
const maxScripts = 200

// scriptFinder follows the checks through the base's scripts, Makefiles and package.json.
type scriptFinder struct {
	ctx    context.Context
	store  objects.Store
	atBase map[string]objects.Entry
	added  map[string]bool

	found map[string]bool
	// doubtful has those of them that nothing but their use marks as judges.
	doubtful map[string]bool
	// targets has the paths of make's targets that a file of the same name would keep from running.
	targets []string
	// followed has the scripts and recipes that have been read, and texts the files.
	followed map[string]bool
	texts    map[string]string
	err      error
}

// place is where a command stands.
type place struct {
	// dir is the folder in which it runs, and script the file that it is in, if any.
	dir, script string
}

// scriptsOf finds the files that the checks run, or take their settings or expected output from.
func (w *Work) scriptsOf(ctx context.Context, checks []config.Check, atBase map[string]objects.Entry) (*scriptFinder, error) {
	f := &scriptFinder{
		ctx: ctx, store: w.store, atBase: atBase,
		added: map[string]bool{}, found: map[string]bool{}, doubtful: map[string]bool{},
		followed: map[string]bool{}, texts: map[string]string{},
	}
	for _, change := range w.Changes {
		f.added[change.Path] = !change.Old.Exists()
	}
	for _, check := range checks {
		f.readShell(check.Command, place{dir: "."})
	}
	return f, f.err
}

// text returns a file of the base, or nothing.
func (f *scriptFinder) text(file string) string {
	text, known := f.texts[file]
	entry := f.atBase[file]
	if known || !entry.Regular() || len(f.texts) >= maxScripts || f.err != nil {
		return text
	}
	sizes, err := f.store.Sizes(f.ctx, []string{entry.ID})
	if err == nil && sizes[entry.ID] <= maxFileSize {
		text, err = f.store.Content(f.ctx, entry)
	}
	f.err = err
	f.texts[file] = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	return f.texts[file]
}

// resolve returns the file that a word names, or nothing. A word that began with a
// variable, as in "$ROOT/x.sh", may be meant from the script's folder or from the top.
func (f *scriptFinder) resolve(word string, at place) string {
	for _, from := range []string{at.dir, path.Dir(at.script), "."} {
		if file := path.Join(from, word); word != "" && (f.atBase[file].Exists() || f.added[file]) {
			return file
		}
	}
	return ""
}

var (
	namedLikeCheck  = lazy.Compile(`(?i)(^|[._-]|run)(tests?|checks?|lint|verify|spec|asserts?|assertions?|validate|smoke|ci|qa)([._-]|$)`)
	namedLikeHelper = lazy.Compile(`(?i)(^|[._-])(helpers?|common|harness)([._-]|$)`)
	toolFolders     = wholeName(`scripts?`, `\.?ci`, `tools?`, `hack`, `\.github`, `checks?`, `support`, `build-aux`)
	codeFolders     = wholeName(`src`, `lib`, `app`, `cmd`, `pkg`, `bin`)
)

// use is how a command uses a file.
type use struct {
	// outputIsRead is true if the command's output is judged, and not its exit status.
	outputIsRead bool
	// isLibrary is true for a file that is sourced or imported.
	isLibrary bool
	hasArgs   bool
}

// judges tells a script that judges from a program under test, which a check also runs.
func (f *scriptFinder) judges(file string, how use, at place) bool {
	name := path.Base(file)
	switch {
	case namedLikeCheck.MatchString(name) && (!inFolder(file, codeFolders) || isShellScript(file, f.text(file)) || strings.HasPrefix(file, "bin/")):
		return true
	case how.outputIsRead:
		return false
	case inFolder(file, toolFolders), conventionalRole(file) != Code:
		return true
	case inFolder(file, codeFolders), f.added[file]:
		return false
	case how.isLibrary:
		return namedLikeHelper.MatchString(name)
	}
	return at.script == "" || !how.hasArgs
}

// run notes a file that a command runs, and follows it if it judges.
func (f *scriptFinder) run(word string, how use, at place) {
	file := f.resolve(word, at)
	if file == "" || f.followed[file] || !f.judges(file, how, at) {
		return
	}
	f.found[file] = true
	f.doubtful[file] = !namedLikeCheck.MatchString(path.Base(file))
	f.followed[file] = true
	text := f.text(file)
	inside := place{dir: at.dir, script: file}
	if isShellScript(file, text) {
		f.readShell(text, inside)
	} else {
		f.readImports(text, inside)
	}
}

// runAll is run for each file that a glob matches.
func (f *scriptFinder) runAll(glob string, at place) {
	for file := range f.atBase {
		if doublestar.MatchUnvalidated(path.Join(at.dir, glob), file) {
			f.run("/"+file, use{isLibrary: true}, place{dir: ".", script: at.script})
		}
	}
}

var shellLine = lazy.Compile(`^#!.*\b(ba|z|da|k)?sh\b`)

func isShellScript(file, text string) bool {
	return strings.HasSuffix(file, "sh") || shellLine.MatchString(text) || path.Ext(file) == "" && !strings.HasPrefix(text, "#!")
}

// importedName finds what a script in another language may load: a quoted path, or a Python module.
var importedName = lazy.Compile(`["']([\w./-]+)["']|(?m)^\s*(?:from|import) ([\w.]+)`)

func (f *scriptFinder) readImports(text string, at place) {
	for _, found := range importedName().FindAllStringSubmatch(text, -1) {
		name := found[1] + strings.ReplaceAll(found[2], ".", "/")
		for _, extension := range slices.Compact([]string{"", path.Ext(at.script)}) {
			if isSource(name + extension) {
				f.run(name+extension, use{isLibrary: true}, at)
			}
		}
	}
}
