package testdisk

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/hanwen/go-fuse/v2/fuse"
	"github.com/hanwen/go-fuse/v2/fuse/nodefs"
	"github.com/hanwen/go-fuse/v2/fuse/pathfs"
	"golang.org/x/text/unicode/norm"
)

// folding passes each call on to the folder top, with every name spelled as it is there.
type folding struct {
	pathfs.FileSystem
	top     string
	options *pathfs.PathNodeFsOptions
}

func newFolding(top string) fuse.RawFileSystem {
	options := &pathfs.PathNodeFsOptions{}
	disk := folding{FileSystem: pathfs.NewLoopbackFileSystem(top), top: top, options: options}
	// This caches nothing by itself, since a file may change under another of its names.
	connector := nodefs.NewFileSystemConnector(pathfs.NewPathNodeFs(disk, options).Root(), &nodefs.Options{LookupKnownChildren: true})
	return remembering{linking{RawFileSystem: connector.RawFS(), options: options}}
}

// remembering lets the kernel cache the way through the folders that git and
// git-deckent make for themselves, which only ever go by one name. Most requests
// would otherwise be for those.
type remembering struct{ fuse.RawFileSystem }

var ownFolder = regexp.MustCompile(`^(\.git|objects|refs|heads|logs|info|worktrees|\.agentdeck|deckent|tasks|runs|task-\d+-\d+)$`)

func (r remembering) Lookup(cancel <-chan struct{}, request *fuse.InHeader, name string, entry *fuse.EntryOut) fuse.Status {
	status := r.RawFileSystem.Lookup(cancel, request, name, entry)
	if status.Ok() && entry.IsDir() && ownFolder.MatchString(name) {
		entry.SetEntryTimeout(time.Hour)
	}
	return status
}

// linking allows hard links. The library refuses them without ClientInodes, and
// with it reaches a file by any name that it ever had. So that option is on
// only from here until [folding.Link].
type linking struct {
	fuse.RawFileSystem
	options *pathfs.PathNodeFsOptions
}

func (l linking) Link(cancel <-chan struct{}, request *fuse.LinkIn, name string, entry *fuse.EntryOut) fuse.Status {
	l.options.ClientInodes = true
	return l.RawFileSystem.Link(cancel, request, name, entry)
}

// replaced reports the library's name for a file that another was renamed over
// after the kernel had looked it up. On [stale], the kernel looks again.
func replaced(name string) bool { return strings.HasPrefix(name, ".deleted.") }

const stale = fuse.Status(syscall.ESTALE)

// stored returns the spelling under which a path is kept, or would be.
func (f folding) stored(name string) string {
	if _, err := os.Lstat(filepath.Join(f.top, name)); err == nil || name == "" || name == "." {
		return name
	}
	parent := f.stored(path.Dir(name))
	wanted := norm.NFD.String(path.Base(name))
	entries, _ := os.ReadDir(filepath.Join(f.top, parent))
	for _, entry := range entries {
		if strings.EqualFold(norm.NFD.String(entry.Name()), wanted) {
			return path.Join(parent, entry.Name())
		}
	}
	return path.Join(parent, path.Base(name))
}

// Rename changes the spelling if both names are the same file's.
func (f folding) Rename(from, to string, caller *fuse.Context) fuse.Status {
	source := f.stored(from)
	target := f.stored(to)
	if source == target {
		target = path.Join(path.Dir(target), path.Base(to))
	}
	return f.FileSystem.Rename(source, target, caller)
}

func (f folding) Link(from, to string, caller *fuse.Context) fuse.Status {
	f.options.ClientInodes = false
	return f.FileSystem.Link(f.stored(from), f.stored(to), caller)
}

func (f folding) Symlink(target, name string, caller *fuse.Context) fuse.Status {
	return f.FileSystem.Symlink(target, f.stored(name), caller)
}

func (f folding) GetAttr(name string, caller *fuse.Context) (*fuse.Attr, fuse.Status) {
	if replaced(name) {
		return nil, stale
	}
	return f.FileSystem.GetAttr(f.stored(name), caller)
}

func (f folding) Chmod(name string, mode uint32, caller *fuse.Context) fuse.Status {
	return f.FileSystem.Chmod(f.stored(name), mode, caller)
}

func (f folding) Chown(name string, uid, gid uint32, caller *fuse.Context) fuse.Status {
	return f.FileSystem.Chown(f.stored(name), uid, gid, caller)
}

func (f folding) Utimens(name string, accessed, modified *time.Time, caller *fuse.Context) fuse.Status {
	return f.FileSystem.Utimens(f.stored(name), accessed, modified, caller)
}

func (f folding) Truncate(name string, size uint64, caller *fuse.Context) fuse.Status {
	return f.FileSystem.Truncate(f.stored(name), size, caller)
}

func (f folding) Access(name string, mode uint32, caller *fuse.Context) fuse.Status {
	return f.FileSystem.Access(f.stored(name), mode, caller)
}

func (f folding) Mkdir(name string, mode uint32, caller *fuse.Context) fuse.Status {
	return f.FileSystem.Mkdir(f.stored(name), mode, caller)
}

func (f folding) Mknod(name string, mode, device uint32, caller *fuse.Context) fuse.Status {
	return f.FileSystem.Mknod(f.stored(name), mode, device, caller)
}

func (f folding) Rmdir(name string, caller *fuse.Context) fuse.Status {
	return f.FileSystem.Rmdir(f.stored(name), caller)
}

func (f folding) Unlink(name string, caller *fuse.Context) fuse.Status {
	return f.FileSystem.Unlink(f.stored(name), caller)
}

func (f folding) Open(name string, flags uint32, caller *fuse.Context) (nodefs.File, fuse.Status) {
	if replaced(name) {
		return nil, stale
	}
	return f.FileSystem.Open(f.stored(name), flags, caller)
}

func (f folding) Create(name string, flags, mode uint32, caller *fuse.Context) (nodefs.File, fuse.Status) {
	return f.FileSystem.Create(f.stored(name), flags, mode, caller)
}

func (f folding) OpenDir(name string, caller *fuse.Context) ([]fuse.DirEntry, fuse.Status) {
	return f.FileSystem.OpenDir(f.stored(name), caller)
}

func (f folding) Readlink(name string, caller *fuse.Context) (string, fuse.Status) {
	return f.FileSystem.Readlink(f.stored(name), caller)
}
