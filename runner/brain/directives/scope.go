package directives

import (
	"slices"
	"strings"
)

var (
	pathWord     = lazyPattern("(?:`[^`]*`|\"[^\"]*\"|“[^“”]*”|\\S)+")
	markdownLink = lazyPattern(`^\[[^\]]+\]\(([^()]+)\)$`)
	// Prose that turns a list of files into reading material, folded.
	forReading = lazyPattern(`^(?:(?:as|for) (?:a )?reference|read[- ]only|referans(?: al| olarak)?)(?: only)?$`)
)

// pathList is the value of Files, Scope or Reads.
type pathList struct {
	paths  []string
	prose  []string // the words that are not paths
	noted  bool
	spaced bool // two paths have only a space between them, and may be one name
}

// readPaths takes the paths that each item begins with. A path further on is
// part of a sentence, as in "src/ except src/gen/".
func readPaths(values []string) pathList {
	var list pathList
	for _, value := range values {
		items, noted := listItems([]string{value})
		list.noted = list.noted || noted
		inProse := false
		for _, item := range items {
			inProse = list.addItem(item, inProse) || inProse
		}
	}
	return list
}

func (list *pathList) addItem(item string, inProse bool) (hasProse bool) {
	if isNone(item) && !strings.ContainsAny(item, ".*") {
		return false
	}
	all := pathWord().FindAllString(unbold(item), -1)
	for i, word := range all {
		p := unwrapPath(word)
		switch {
		case isAnd(word) && i+1 < len(all):
		case looksLikePath(p) || len(all) == 1 && !inProse:
			list.paths = append(list.paths, p)
			list.spaced = list.spaced || i > 0 && !isAnd(all[i-1]) && !isQuoted(p)
		default:
			list.prose = append(list.prose, all[i:]...)
			return true
		}
	}
	return false
}

// unwrapPath removes the bold, link and closing punctuation around a path.
func unwrapPath(word string) string {
	if strings.Trim(word, "./\\") != "" && !strings.HasSuffix(word, "..") {
		word = strings.TrimRight(word, ".:")
	}
	word = unbold(word)
	if m := markdownLink().FindStringSubmatch(word); m != nil {
		return m[1]
	}
	return word
}

func isAnd(word string) bool {
	return slices.Contains([]string{"and", "ve", "&", "+"}, fold(word))
}

func isQuoted(word string) bool { return strings.TrimLeft(word, quotes) != word }

func looksLikePath(word string) bool { return isQuoted(word) || strings.ContainsAny(word, `./\*`) }

// applyPaths reads Files, Scope and Reads.
func (d *draft) applyPaths(e entry, r *report) (saysMore bool) {
	list := readPaths(e.values())
	kind := e.kind
	switch {
	case len(list.prose) == 0:
	case len(list.paths) == 0:
		r.warn(e.line(), "%s does not begin with a path, so it sets nothing; the worker gets it as prose", e.name)
	case forReading().MatchString(strings.Join(words(strings.Join(list.prose, " ")), " ")):
		if kind != readsLabel {
			r.warn(e.line(), "%s names these paths for reference, so they are read as Reads and set no scope", e.name)
		}
		kind = readsLabel
	default:
		r.warn(e.line(), "%s mixes paths and prose: only %s counted; the worker gets the whole line", e.name, strings.Join(list.paths, ", "))
	}
	if list.spaced {
		r.warn(e.line(), "%s is split at its spaces: put commas between paths, and backticks around a path with a space", e.name)
	}
	for _, typed := range list.paths {
		p, err := CleanPath(typed)
		if err != nil {
			r.fail(e.line(), "%s: %v", e.name, err)
			continue
		}
		d.addPath(kind, p)
	}
	return list.noted || len(list.prose) > 0
}

func (d *draft) addPath(kind labelKind, p string) {
	if kind == scopeLabel || strings.HasSuffix(p, "/") {
		p = asScope(p)
	}
	switch {
	case kind == readsLabel:
		d.FilesRead = append(d.FilesRead, p)
	case strings.HasSuffix(p, "/"):
		d.Directories = append(d.Directories, p)
	default:
		d.FilesWrite = append(d.FilesWrite, p)
	}
}
