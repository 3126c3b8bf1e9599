package ops

import (
	"context"

	"github.com/git-deckent/git-deckent/state"
)

// ListDocs lists the documents in which some sections are rewritten after each sprint.
func ListDocs(ctx context.Context, c *Caller) ([]Doc, error) {
	files, err := c.openMemory(ctx, readers)
	if err != nil {
		return nil, err
	}
	return files.Docs()
}

// AddDoc begins to manage a document.
func AddDoc(ctx context.Context, c *Caller, doc Doc) (Doc, error) {
	files, err := c.openMemory(ctx, starters)
	if err != nil {
		return Doc{}, err
	}
	return files.AddDoc(doc)
}

// ChangeDoc replaces those of a document's lists of sections that are not nil.
func ChangeDoc(ctx context.Context, c *Caller, doc Doc) (Doc, error) {
	files, err := c.openMemory(ctx, starters)
	if err != nil {
		return Doc{}, err
	}
	return files.ChangeDoc(doc)
}

// RemoveDoc stops managing a document, and leaves it as it is.
func RemoveDoc(ctx context.Context, c *Caller, doc Doc) (Doc, error) {
	files, err := c.openMemory(ctx, starters)
	if err != nil {
		return Doc{}, err
	}
	return files.RemoveDoc(doc.Path)
}

// RewriteDocs rewrites the automatic sections now, and lists the files that changed.
func RewriteDocs(ctx context.Context, c *Caller) ([]string, error) {
	files, err := c.openMemory(ctx, starters)
	if err != nil {
		return nil, err
	}
	changed, err := files.RunDocs()
	return state.OrEmpty(changed), c.unlessPartial(len(changed), err)
}
