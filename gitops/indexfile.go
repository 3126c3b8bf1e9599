package gitops

import (
	"crypto"
	_ "crypto/sha1" // the two hashes that name git's objects
	_ "crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
)

// errNeedsGit reports what our own reading of a checkout leaves to git.
var errNeedsGit = errors.New("an index that only git can read")

// The kinds of entry, and the flags that make one more than a plain file.
const (
	modeFolder     = 0o040000
	modeFile       = 0o100644
	modeExecutable = 0o100755
	modeLink       = 0o120000
	modeSubmodule  = 0o160000

	flagsUnusual = 0xf000 // assume-unchanged, extended flags, and the stages of a conflict
	longestName  = 0x0fff
	statFields   = 40 // bytes before an entry's object id
)

// fileStat is what git remembers of a file to know that it has not changed.
type fileStat struct {
	changed, modified int64 // in nanoseconds
	inode, size       uint32
	mode              uint32
}

// fileEntry is one file in an index.
type fileEntry struct {
	path string
	id   string // raw, not in hex
	fileStat
}

// indexFile is a plain index: no conflict, no flag, and neither split nor sparse.
type indexFile struct {
	entries []fileEntry
	written int64 // when, in nanoseconds
}

func readIndexFile(path string, hash crypto.Hash) (*indexFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	var data strings.Builder // so that paths and ids need no copies of their own
	data.Grow(int(info.Size()))
	if _, err := io.Copy(&data, file); err != nil {
		return nil, err
	}
	entries, err := parseIndex(data.String(), hash.Size())
	return &indexFile{entries: entries, written: info.ModTime().UnixNano()}, err
}

// parseIndex reads versions 2 to 4 of the format that gitformat-index(5) gives.
func parseIndex(data string, idSize int) ([]fileEntry, error) {
	if len(data) < 12+idSize || data[:4] != "DIRC" {
		return nil, errNeedsGit
	}
	version := readUint32(data[4:])
	count := int(readUint32(data[8:]))
	fixed := statFields + idSize + 2
	if version < 2 || version > 4 || count > len(data)/fixed {
		return nil, errNeedsGit
	}
	rest := data[12 : len(data)-idSize]
	previous := ""
	entries := make([]fileEntry, count)
	for i := range entries {
		if len(rest) < fixed || readUint32(rest[fixed-4:])&flagsUnusual != 0 {
			return nil, errNeedsGit
		}
		entry := &entries[i]
		entry.id = rest[statFields : statFields+idSize]
		entry.fileStat = fileStat{
			changed: readTime(rest), modified: readTime(rest[8:]), inode: readUint32(rest[20:]), mode: readUint32(rest[24:]), size: readUint32(rest[36:]),
		}
		var used int
		entry.path, used = parseName(rest[fixed:], previous, version)
		used += fixed
		if version < 4 {
			used = (used + 7) &^ 7
		}
		if entry.path <= previous || used > len(rest) {
			return nil, errNeedsGit
		}
		rest = rest[used:]
		previous = entry.path
	}
	// Git may pass over an extension only if its name starts with a capital.
	for rest != "" {
		if len(rest) < 8 || rest[0] < 'A' || rest[0] > 'Z' || int64(readUint32(rest[4:])) > int64(len(rest)-8) {
			return nil, errNeedsGit
		}
		rest = rest[8+readUint32(rest[4:]):]
	}
	return entries, nil
}

// parseName returns "" for a name that is cut short. Version 4 first says how
// much to drop from the end of the previous name.
func parseName(data, previous string, version uint32) (name string, used int) {
	drop := len(previous)
	if version == 4 {
		drop = -1
		for more := true; more; used++ {
			if used == len(data) || drop > len(previous) {
				return "", 0
			}
			drop = (drop+1)<<7 | int(data[used]&0x7f)
			more = data[used]&0x80 != 0
		}
	}
	end := strings.IndexByte(data[used:], 0)
	if end < 0 || drop > len(previous) {
		return "", 0
	}
	return previous[:len(previous)-drop] + data[used:used+end], used + end + 1
}

func readUint32(data string) uint32 { return binary.BigEndian.Uint32([]byte(data[:4])) }

func readTime(data string) int64 { return int64(readUint32(data))*1e9 + int64(readUint32(data[4:])) }

// encodeIndex makes an index of the entries without their times, so that git
// looks at each file anew.
func encodeIndex(entries []fileEntry, hash crypto.Hash) []byte {
	data := binary.BigEndian.AppendUint32([]byte("DIRC\x00\x00\x00\x02"), uint32(len(entries)))
	for _, entry := range entries {
		start := len(data)
		for _, field := range [statFields / 4]uint32{6: entry.mode, 9: entry.size} {
			data = binary.BigEndian.AppendUint32(data, field)
		}
		data = binary.BigEndian.AppendUint16(append(data, entry.id...), uint16(min(len(entry.path), longestName)))
		data = append(data, entry.path...)
		data = append(data, make([]byte, 8-(len(data)-start)%8)...)
	}
	sum := hash.New()
	sum.Write(data)
	return sum.Sum(data)
}

func (x *indexFile) paths() []string {
	paths := make([]string, len(x.entries))
	for i := range x.entries {
		paths[i] = x.entries[i].path
	}
	return paths
}

// find returns where the path is, or would be.
func (x *indexFile) find(path string) (int, bool) {
	return slices.BinarySearchFunc(x.entries, path, func(entry fileEntry, path string) int { return strings.Compare(entry.path, path) })
}

// firstBelow returns the first entry whose path starts with prefix.
func (x *indexFile) firstBelow(prefix string) (int, bool) {
	i, _ := x.find(prefix)
	return i, i < len(x.entries) && strings.HasPrefix(x.entries[i].path, prefix)
}

// unchanged reports whether a file is still as its entry has it. An edit in
// the clock tick in which the index was written would leave no trace.
func (x *indexFile) unchanged(i int, now fileStat) bool {
	return x.entries[i].fileStat == now && max(now.changed, now.modified) < x.written
}
