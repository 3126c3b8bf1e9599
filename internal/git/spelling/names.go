package spelling

import (
	"path"
	"slices"
)

// Names is a list of files, in which a path is found under any spelling.
type Names struct {
	disk Disk
	// The spellings that the list has for each key.
	files, folders map[string][]string
}

// Names prepares a list of files for looking up.
func (d Disk) Names(files []string) Names {
	names := Names{disk: d, files: make(map[string][]string, len(files)), folders: map[string][]string{}}
	seen := map[string]bool{".": true}
	for _, file := range files {
		key := d.Key(file)
		names.files[key] = append(names.files[key], file)
		for folder := path.Dir(file); !seen[folder]; folder = path.Dir(folder) {
			seen[folder] = true
			key := d.Key(folder)
			names.folders[key] = append(names.folders[key], folder)
		}
	}
	return names
}

// Twins returns the listed files that are the given one under another spelling.
func (n Names) Twins(file string) []string {
	return without(n.files[n.disk.Key(file)], file)
}

// Respell returns a path that was found on the disk as the list spells it.
// For a file that is not listed, that goes for the folders that are.
func (n Names) Respell(file string) string {
	if listed := n.choose(n.files, file); listed != "" {
		return listed
	}
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if listed := n.choose(n.folders, folder); listed != "" {
			return listed + file[len(folder):]
		}
	}
	return file
}

// choose returns the listed spelling of what is on the disk under name, or "".
func (n Names) choose(listed map[string][]string, name string) string {
	spellings := listed[n.disk.Key(name)]
	if slices.Contains(spellings, name) {
		return name
	}
	for _, spelling := range spellings {
		// Disks differ in the details, and a wrong guess would drop a file.
		if n.disk.sameFile(name, spelling) {
			return spelling
		}
	}
	return ""
}

// Other returns the list's other spelling of a file or folder, or of a folder
// above it, or "" if it has none.
func (n Names) Other(name string) string {
	if twins := n.Twins(name); len(twins) > 0 {
		return twins[0]
	}
	for folder := name; folder != "."; folder = path.Dir(folder) {
		if twins := without(n.folders[n.disk.Key(folder)], folder); len(twins) > 0 {
			return twins[0]
		}
	}
	return ""
}

// rival returns a listed file or folder that the disk cannot hold beside the
// given file, or "". Two folders are no rivals: the disk makes one of them.
func (n Names) rival(file string) string {
	if folders := without(n.folders[n.disk.Key(file)], file); len(folders) > 0 {
		return folders[0] + "/"
	}
	for name := file; name != "."; name = path.Dir(name) {
		if twins := n.Twins(name); len(twins) > 0 {
			return twins[0]
		}
	}
	return ""
}

func without(names []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other == name })
}
