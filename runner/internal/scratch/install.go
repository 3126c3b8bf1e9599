package scratch

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"strconv"
)

// install is the output of one installer. Between trees, it waits beside the checkout.
type install struct {
	top, aside string
	inventory  inventory
}

// inventory is an installer's output as it was written.
type inventory struct {
	Recipe  string   `json:"recipe"`
	Folders []string `json:"folders"`
	// Sums has a fingerprint for each file, link and folder. Times would not do:
	// they change whenever another checkout links to the same file in a package store.
	Sums map[string]string `json:"sums"`
}

func (i *install) inventoryFile() string { return filepath.Join(i.aside, "inventory.json") }

func (i *install) placeOf(number int) string { return filepath.Join(i.aside, strconv.Itoa(number)) }

// record notes the folders as they are now, unless one of their files is refused.
func (i *install) record(recipe string, folders []string, refuses func(fs.FS, string) error) error {
	i.inventory = inventory{Recipe: recipe, Sums: map[string]string{}}
	for _, folder := range folders {
		i.inventory.Folders = append(i.inventory.Folders, path.Clean(folder))
	}
	err := i.walk(func(name, sum string) error {
		i.inventory.Sums[name] = sum
		return refuses(os.DirFS(i.top), name)
	})
	if err != nil {
		return err
	}
	data, err := json.Marshal(i.inventory)
	return cmp.Or(err, os.RemoveAll(i.aside), os.MkdirAll(i.aside, 0o700), os.WriteFile(i.inventoryFile(), data, 0o600))
}

// setAside moves the folders out of the checkout. One that stays is missed later, and installed again.
func (i *install) setAside() {
	for number, folder := range i.inventory.Folders {
		if i.isOwnPlace(folder) {
			_ = os.Rename(filepath.Join(i.top, folder), i.placeOf(number))
		}
	}
}

// isOwnPlace is false if a link would lead the folder's path out of the checkout.
func (i *install) isOwnPlace(folder string) bool {
	top, err := filepath.EvalSymlinks(i.top)
	parent := filepath.Join(top, path.Dir(folder))
	resolved, _ := filepath.EvalSymlinks(parent)
	return err == nil && resolved == parent
}

// bringBack moves the folders of that recipe into the checkout, less whatever has been added
// to them. If anything else in them has changed, it leaves nothing there and reports false.
func (i *install) bringBack(recipe string) bool {
	data, _ := os.ReadFile(i.inventoryFile())
	if err := json.Unmarshal(data, &i.inventory); err != nil || i.inventory.Recipe != recipe {
		return false
	}
	var moved []string
	var err error
	for number, folder := range i.inventory.Folders {
		place := filepath.Join(i.top, folder)
		if _, statErr := os.Lstat(place); statErr == nil || !i.isOwnPlace(folder) {
			err = fmt.Errorf("%s is taken", folder)
		} else {
			err = os.Rename(i.placeOf(number), place)
		}
		if err != nil {
			break
		}
		moved = append(moved, place)
	}
	if err == nil {
		err = i.verify()
	}
	if err == nil {
		return true
	}
	slog.Debug("installing afresh", "why", err)
	for number, place := range moved {
		_ = os.Rename(place, i.placeOf(number))
	}
	return false
}

func (i *install) verify() error {
	found := 0
	err := i.walk(func(name, sum string) error {
		switch wanted := i.inventory.Sums[name]; wanted {
		case sum:
			found++
			return nil
		case "":
			return os.RemoveAll(filepath.Join(i.top, name))
		}
		return fmt.Errorf("%s has been written to", name)
	})
	if err == nil && found != len(i.inventory.Sums) {
		return fmt.Errorf("%d files have been deleted", len(i.inventory.Sums)-found)
	}
	return err
}

// walk gives visit each path in the folders, with its fingerprint. visit may delete it.
func (i *install) walk(visit func(name, sum string) error) error {
	for _, folder := range i.inventory.Folders {
		err := filepath.WalkDir(filepath.Join(i.top, folder), func(file string, entry fs.DirEntry, err error) error {
			if os.IsNotExist(err) {
				return nil
			} else if err != nil {
				return err
			}
			sum, err := fingerprint(file, entry)
			if err != nil {
				return err
			}
			name, _ := filepath.Rel(i.top, file)
			return visit(filepath.ToSlash(name), sum)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func fingerprint(file string, entry fs.DirEntry) (string, error) {
	info, err := entry.Info()
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		target, _ := os.Readlink(file)
		return info.Mode().String() + target, nil
	}
	opened, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer opened.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, opened)
	return fmt.Sprintf("%s%.16x", info.Mode(), hash.Sum(nil)), err
}
