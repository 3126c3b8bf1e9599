package gitops

import (
	"bytes"
	"compress/zlib"
	"context"
	"crypto"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strconv"
)

// treeBuilder works out the trees of an index without git, whose write-tree
// would first read and check every entry.
type treeBuilder struct {
	index *indexFile
	paths []string
	hash  crypto.Hash
	// ids holds the trees that are worked out, by their folder and a slash.
	ids map[string]string
	// made, if set, is given the content of each tree that was not in ids.
	made func(object []byte)
	// pending holds the entries of the trees that are being worked out, the innermost last.
	pending []byte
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
	var trees [][]byte
	b := treeBuilder{index: index, paths: index.paths(), hash: r.hash, ids: ids}
	b.made = func(object []byte) { trees = append(trees, slices.Clone(object)) }
	top := hex.EncodeToString([]byte(b.tree("", 0, len(b.paths))))
	unpack := r.git("unpack-objects", "-q").Config("core.looseCompression=0") // ids do not shrink
	unpack.Stdin(packTrees(trees, r.hash))
	return top, unpack.Run(ctx)
}

// packTrees makes a pack as gitformat-pack(5) gives it.
func packTrees(trees [][]byte, hash crypto.Hash) *bytes.Buffer {
	const kindTree = 2
	pack := bytes.NewBuffer(binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(trees))))
	stored, _ := zlib.NewWriterLevel(pack, zlib.NoCompression)
	for _, tree := range trees {
		// The kind goes between the size's lowest four bits and the rest.
		size := uint64(len(tree))
		pack.Write(binary.AppendUvarint(nil, size>>4<<7|kindTree<<4|size&0xf))
		stored.Reset(pack)
		_, _ = stored.Write(tree)
		_ = stored.Close()
	}
	sum := hash.New()
	sum.Write(pack.Bytes())
	pack.Write(sum.Sum(nil))
	return pack
}

func (b *treeBuilder) tree(prefix string, start, end int) string {
	if id, known := b.ids[prefix]; known {
		return id
	}
	outer := len(b.pending)
	for i := start; i < end; {
		name, next, isFolder := child(b.paths, prefix, i, end)
		mode := b.index.entries[i].mode
		id := b.index.entries[i].id
		if isFolder {
			mode = modeFolder
			id = b.tree(b.paths[i][:len(prefix)+len(name)+1], i, next)
		}
		b.pending = append(strconv.AppendUint(b.pending, uint64(mode), 8), ' ')
		b.pending = append(append(append(b.pending, name...), 0), id...)
		i = next
	}
	object := b.pending[outer:]
	b.pending = b.pending[:outer]
	if b.made != nil {
		b.made(object)
	}
	sum := b.hash.New()
	fmt.Fprintf(sum, "tree %d\x00", len(object))
	sum.Write(object)
	b.ids[prefix] = string(sum.Sum(nil))
	return b.ids[prefix]
}
