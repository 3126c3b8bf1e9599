// Package spelling knows which paths a disk takes for one, although git tells
// them apart: those that differ in case, or in Unicode normal form. Such paths
// are called twins here.
package spelling

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Disk is the file system under one checkout.
type Disk struct {
	top         string
	ignoresCase bool
	ignoresForm bool
}

// DiskAt looks at the disk under the top folder of a checkout, and writes nothing.
// It does not ask core.ignoreCase, which people change and which a copy takes along.
func DiskAt(top string) Disk { return diskHolding(top, ".git") }

// diskHolding learns about a disk from a name, in small letters, that is known to be in top.
func diskHolding(top, known string) Disk {
	disk := Disk{top: top}
	disk.ignoresCase = disk.sameFile(known, strings.ToUpper(known))
	switch runtime.GOOS {
	case "darwin":
		disk.ignoresForm = true
	case "windows":
		disk.ignoresForm = false
	default:
		disk.ignoresForm = disk.ignoresCase // as the kernel's own case folding does
	}
	return disk
}

// Exact reports whether the disk tells all names apart, as git does.
func (d Disk) Exact() bool { return !d.ignoresCase && !d.ignoresForm }

// Key returns a text that is the same for a path and for each of its twins.
func (d Disk) Key(path string) string {
	if d.ignoresForm {
		path = norm.NFD.String(path)
	}
	if d.ignoresCase {
		// Through the capital, since some letters have two small forms.
		path = strings.ToLower(strings.ToUpper(path))
	}
	return path
}

func (d Disk) sameFile(one, other string) bool {
	otherInfo, err := os.Lstat(filepath.Join(d.top, other))
	if err != nil {
		return false
	}
	info, err := os.Lstat(filepath.Join(d.top, one))
	return err == nil && os.SameFile(info, otherInfo)
}
