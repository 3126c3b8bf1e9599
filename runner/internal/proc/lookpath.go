package proc

import "os/exec"

// LookPath returns the file that a program's name stands for, or "" if there is none.
func LookPath(name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		return ""
	}
	return path
}
