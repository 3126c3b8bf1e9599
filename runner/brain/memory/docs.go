package memory

import (
	"encoding/json"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/state"
)

const docsFile = ".deckent/docs.json"

// Doc is one of the user's files in which some sections are rewritten after a sprint.
type Doc struct {
	// Path is relative to the top of the working tree.
	Path         string   `json:"path"`
	AutoSections []string `json:"autoSections"`
	// ProtectedSections are never rewritten, even if they are among the AutoSections.
	ProtectedSections []string `json:"protectedSections"`

	extra map[string]json.RawMessage
}

// docList is docs.json, with the fields that are not ours.
type docList struct {
	docs  []Doc
	extra map[string]json.RawMessage
}

func parseDocs(text string) (list docList, err error) {
	if blank(text) {
		return list, nil
	}
	var typed struct{ Docs []Doc }
	var raw struct{ Docs []map[string]json.RawMessage }
	data := []byte(text)
	if err := errors.Join(json.Unmarshal(data, &typed), json.Unmarshal(data, &raw), json.Unmarshal(data, &list.extra)); err != nil {
		return list, malformedJSON(docsFile, text, err)
	}
	list.extra = without(list.extra, "docs")
	for i, doc := range typed.Docs {
		doc.AutoSections = state.OrEmpty(doc.AutoSections)
		doc.ProtectedSections = state.OrEmpty(doc.ProtectedSections)
		doc.extra = without(raw.Docs[i], "path", "autoSections", "protectedSections")
		list.docs = append(list.docs, doc)
	}
	return list, nil
}

// Docs lists the managed docs.
func (f *Files) Docs() ([]Doc, error) {
	text, err := f.read(docsFile)
	if err != nil {
		return nil, err
	}
	list, err := parseDocs(text)
	return state.OrEmpty(list.docs), err
}

// editDoc calls change with the list and the file's place in it, which is -1 if it has none.
func (f *Files) editDoc(file string, change func(docs []Doc, at int) ([]Doc, error)) error {
	return f.locked(func() error {
		return f.edit(docsFile, func(old string) (string, error) {
			list, err := parseDocs(old)
			if err != nil {
				return "", err
			}
			wanted, _ := f.resolve(file) // an entry that is refused can still be named as it is listed
			docs, err := change(list.docs, slices.IndexFunc(list.docs, func(d Doc) bool {
				listed, err := f.resolve(d.Path)
				return d.Path == file || filepath.Join(f.home, d.Path) == file || err == nil && listed == wanted
			}))
			var out struct {
				Docs []json.RawMessage `json:"docs"`
			}
			for _, doc := range docs {
				out.Docs = append(out.Docs, json.RawMessage(withExtra(doc, doc.extra)))
			}
			out.Docs = state.OrEmpty(out.Docs)
			return withLineEndsOf(old, indented(withExtra(out, list.extra))), err
		})
	})
}

// AddDoc starts to manage a file. With no AutoSections it gets them all.
func (f *Files) AddDoc(doc Doc) (Doc, error) {
	var err error
	doc.Path, err = f.checkDoc(doc.Path)
	if err != nil {
		return doc, err
	}
	if len(doc.AutoSections) == 0 {
		doc.AutoSections = autoSections
	}
	doc.AutoSections, err = knownSections(doc.AutoSections)
	if err != nil {
		return doc, err
	}
	doc.ProtectedSections = state.OrEmpty(doc.ProtectedSections)
	return doc, f.editDoc(doc.Path, func(docs []Doc, at int) ([]Doc, error) {
		if at >= 0 {
			return nil, state.Refuse("%s is already a managed doc", doc.Path).WithHint("change its sections with 'git deckent docs update'")
		}
		return append(docs, doc), nil
	})
}

// ChangeDoc replaces those lists of a managed doc that are not nil in change.
func (f *Files) ChangeDoc(change Doc) (doc Doc, err error) {
	err = f.editDoc(change.Path, func(docs []Doc, at int) (_ []Doc, err error) {
		if at < 0 {
			return nil, notManaged(change.Path)
		}
		if change.AutoSections != nil {
			docs[at].AutoSections, err = knownSections(change.AutoSections)
		}
		if change.ProtectedSections != nil {
			docs[at].ProtectedSections = change.ProtectedSections
		}
		doc = docs[at]
		return docs, err
	})
	return doc, err
}

// RemoveDoc stops managing a file, and leaves the file as it is.
func (f *Files) RemoveDoc(file string) (doc Doc, err error) {
	err = f.editDoc(file, func(docs []Doc, at int) ([]Doc, error) {
		if at < 0 {
			return nil, notManaged(file)
		}
		doc = docs[at]
		return slices.Delete(docs, at, at+1), nil
	})
	return doc, err
}

func notManaged(file string) error {
	return state.Refuse("%s is not a managed doc", file).Because(state.ErrNotFound).WithHint("see them with 'git deckent docs list'")
}

// checkDoc returns the real path of a file that may be managed.
func (f *Files) checkDoc(file string) (string, error) {
	local, err := f.resolve(file)
	switch {
	case err != nil:
		return "", err
	case !slices.Contains([]string{".md", ".markdown", ".txt"}, strings.ToLower(path.Ext(local))):
		return "", state.Refuse("%s is not a Markdown or text file", local).WithHint("name a file that ends in .md, .markdown or .txt")
	case strings.HasPrefix(strings.ToLower(local), Dir+"/"):
		return "", state.Refuse("%s is one of the brain's own files", local).WithHint("name a file outside %s", Dir)
	case !f.exists(local):
		return "", state.Refuse("there is no file %s", local).Because(state.ErrNotFound).
			WithHint("create it or, if it is listed, drop it with 'git deckent docs remove'")
	}
	return local, nil
}
