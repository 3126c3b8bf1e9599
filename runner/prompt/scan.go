package prompt

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// maxScanned is how many files and folders of a skill are looked at.
const maxScanned = 2000

// Scan is what a look at a skill's files shows. Nothing is run to make it, and
// it says nothing of what a worker may do: a skill is not isolated.
type Scan struct {
	Files int `json:"files"`
	// Executables have an execute bit; Scripts a "#!" line or a script's
	// extension. Links are not followed. All are relative to the skill's folder.
	Executables []string `json:"executables"`
	Scripts     []string `json:"scripts"`
	Links       []string `json:"links"`
	// Problem says why the scan is incomplete.
	Problem string `json:"problem,omitempty"`
}

// Scan looks at the files of one of the library's skills.
func (l *Library) Scan(skill Entry) Scan {
	scan := Scan{Executables: []string{}, Scripts: []string{}, Links: []string{}}
	root, err := os.OpenRoot(l.home)
	if err != nil {
		scan.Problem = err.Error()
		return scan
	}
	defer root.Close()
	seen := 0
	err = fs.WalkDir(root.FS(), skill.Dir, func(name string, file fs.DirEntry, err error) error {
		seen++
		if seen > maxScanned {
			return fmt.Errorf("it has more than %d files and folders", maxScanned)
		}
		if err == nil && !file.IsDir() {
			err = scan.add(root.FS(), name, strings.TrimPrefix(name, skill.Dir+"/"), file)
		}
		if err != nil {
			scan.Problem = describe(name, err).Error()
		}
		return nil
	})
	if err != nil {
		scan.Problem = err.Error()
	}
	return scan
}

func (s *Scan) add(home fs.FS, name, shown string, file fs.DirEntry) error {
	s.Files++
	if file.Type()&fs.ModeSymlink != 0 {
		s.Links = append(s.Links, shown)
	}
	info, err := file.Info()
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	if info.Mode()&0o111 != 0 {
		s.Executables = append(s.Executables, shown)
	}
	script, err := isScript(home, name)
	if script {
		s.Scripts = append(s.Scripts, shown)
	}
	return err
}

func isScript(home fs.FS, name string) (bool, error) {
	extensions := strings.Fields(".sh .bash .zsh .fish .py .rb .pl .php .lua .js .mjs .cjs .ts .ps1 .bat .cmd")
	if slices.Contains(extensions, strings.ToLower(path.Ext(name))) {
		return true, nil
	}
	file, err := home.Open(name)
	if err != nil {
		return false, err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 2))
	return string(start) == "#!", err
}
