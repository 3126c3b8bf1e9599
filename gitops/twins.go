package gitops

import (
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/git/spelling"
)

// correctForTwins corrects a status for a disk that takes several spellings for one
// name. As for git itself, the index decides how a name is spelled.
func (c *Checkout) correctForTwins(entries []statusEntry, tracked []string) []statusEntry {
	disk := spelling.DiskAt(c.Dir)
	if disk.Exact() || len(entries) == 0 {
		return entries
	}
	differs := map[string]bool{}
	deleted := map[string]bool{}
	for _, entry := range entries {
		differs[entry.path] = entry.onDisk != '.'
		deleted[entry.path] = entry.onDisk == 'D'
	}
	// A folder that has lost all of its files has no say any longer.
	present := slices.DeleteFunc(slices.Clone(tracked), func(name string) bool { return deleted[name] })
	names := disk.Names(present)
	untouched := func(name string) bool { return !differs[name] }

	var corrected []statusEntry
	for _, entry := range entries {
		switch {
		case entry.onDisk == '?':
			entry.path = names.Respell(strings.TrimSuffix(entry.path, "/"))
			if _, known := slices.BinarySearch(present, entry.path); known {
				continue // git has judged it under that name
			}
		case entry.onDisk != 'U' && slices.ContainsFunc(names.Twins(entry.path), untouched):
			// The disk has one file for both, and holds the twin's content. That is no edit.
			if !entry.staged {
				continue
			}
			entry.onDisk = '.'
		}
		corrected = append(corrected, entry)
	}
	return corrected
}

// meetsTwins reports whether the index has another spelling for one of the
// suspects. Git would not see that, in an index that holds little else.
func (scan *quickScan) meetsTwins() bool {
	disk := spelling.DiskAt(scan.checkout.Dir)
	if disk.Exact() || len(scan.suspects) == 0 {
		return false
	}
	names := disk.Names(scan.paths)
	return slices.ContainsFunc(scan.suspects, func(name string) bool { return names.Other(name) != "" })
}
