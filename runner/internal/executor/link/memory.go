package link

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// memoryKills returns how many processes of our cgroup the kernel has killed for
// lack of memory, or 0 if it does not say. top is the folder that holds proc and sys.
func memoryKills(top string) int {
	for _, file := range memoryCounters(top) {
		text, _ := os.ReadFile(file)
		for line := range strings.Lines(string(text)) {
			if number, found := strings.CutPrefix(line, "oom_kill "); found {
				count, _ := strconv.Atoi(strings.TrimSpace(number))
				return count
			}
		}
	}
	return 0
}

// memoryCounters returns the files that may hold the count, for both versions of cgroups.
// A container sees either the whole tree of cgroups, or only its own at the top.
func memoryCounters(top string) []string {
	mount := filepath.Join(top, "sys/fs/cgroup")
	groups, _ := os.ReadFile(filepath.Join(top, "proc/self/cgroup"))
	var files []string
	for line := range strings.Lines(string(groups)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 {
			continue
		}
		controllers := fields[1]
		for _, group := range []string{fields[2], "/"} {
			if controllers == "" {
				files = append(files, filepath.Join(mount, group, "memory.events"))
			} else if slices.Contains(strings.Split(controllers, ","), "memory") {
				files = append(files, filepath.Join(mount, "memory", group, "memory.oom_control"))
			}
		}
	}
	return files
}
