package gitops

import (
	"context"
	"crypto"
	"encoding/hex"
	"fmt"
	"path"
	"strconv"
	"strings"
)

// treeBuilder works out the trees of an index without git, whose write-tree
// would first read and check every entry.
type treeBuilder struct {
	index *indexFile
	paths []string
	hash  crypto.Hash
	// ids holds the trees that are worked out, by their folder and a slash.
	ids map[string]string
	// script, if set, gets each tree that is not in ids as mktree reads it.
	script *strings.Builder
}

// hashTrees returns the raw id of every folder's tree. The top one is at "".
func hashTrees(index *indexFile, paths []string, hash crypto.Hash) map[string]string {
	b := treeBuilder{index: index, paths: paths, hash: hash, ids: map[string]string{}}
	b.tree("", 0, len(paths))
	return b.ids
}

// writeTrees stores the index's tree. It differs from one that git has, whose
// folders have the given ids, in the changed paths at most.
func (r *Repo) writeTrees(ctx context.Context, index *indexFile, ids map[string]string, changed []string) (string, error) {
	delete(ids, "")
	for _, name := range changed {
		for folder := name; folder != "."; folder = path.Dir(folder) {
			delete(ids, folder+"/")
		}
	}
	b := treeBuilder{index: index, paths: index.paths(), hash: r.hash, ids: ids, script: &strings.Builder{}}
	top := hex.EncodeToString([]byte(b.tree("", 0, len(b.paths))))
	// Git checks that all that a tree names exists, and must come to the same id.
	written, err := r.git("mktree", "-z", "--batch").input(b.script.String()).lines(ctx)
	if err == nil && (len(written) == 0 || written[len(written)-1] != top) {
		err = errUnusual
	}
	return top, err
}

func (b *treeBuilder) tree(prefix string, start, end int) string {
	if id, known := b.ids[prefix]; known {
		return id
	}
	var object, listing []byte
	for i := start; i < end; {
		name, next, isFolder := child(b.paths, prefix, i, end)
		mode, id, kind := b.index.entries[i].mode, b.index.entries[i].id, "blob"
		if isFolder {
			mode, id, kind = modeFolder, b.tree(prefix+name+"/", i, next), "tree"
		} else if mode == modeSubmodule {
			kind = "commit"
		}
		object = append(strconv.AppendUint(object, uint64(mode), 8), ' ')
		object = append(append(append(object, name...), 0), id...)
		if b.script != nil {
			listing = fmt.Appendf(listing, "%o %s %x\t%s\x00", mode, kind, id, name)
		}
		i = next
	}
	if b.script != nil {
		b.script.Write(append(listing, 0))
	}
	sum := b.hash.New()
	fmt.Fprintf(sum, "tree %d\x00", len(object))
	sum.Write(object)
	b.ids[prefix] = string(sum.Sum(nil))
	return b.ids[prefix]
}
