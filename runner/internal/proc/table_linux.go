package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const ioctlUnread = unix.TIOCINQ

// Fields of /proc/PID/stat, numbered as in proc(5).
const (
	statState     = 3
	statParent    = 4
	statGroup     = 5
	statSession   = 6
	statFlags     = 9
	statThreads   = 20
	statStarted   = 22
	statCodeStart = 26
	statEnvStart  = 50
	statEnvEnd    = 51

	flagKernelThread = 0x00200000
)

// stat holds the fields from statState on.
type stat []string

func readStat(pid int) (stat, error) {
	// Plain system calls, fewer than os.ReadFile makes: this runs for every process.
	path := "/proc/" + strconv.Itoa(pid) + "/stat"
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	defer func() { _ = unix.Close(fd) }()
	var buf [2048]byte
	n, err := unix.Read(fd, buf[:])
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	// The program's name comes before, and may hold spaces and parentheses.
	fields := strings.Fields(string(buf[bytes.LastIndexByte(buf[:n], ')')+1 : n]))
	if len(fields) <= statStarted-statState {
		return nil, fmt.Errorf("read %s: too few fields", path)
	}
	return fields, nil
}

func (s stat) number(field int) int64 {
	if field-statState >= len(s) {
		return 0
	}
	n, _ := strconv.ParseInt(s[field-statState], 10, 64)
	return n
}

func (s stat) entry(pid int) entry {
	return entry{
		ID:      ID{PID: pid, Started: s.number(statStarted)},
		parent:  int(s.number(statParent)),
		group:   int(s.number(statGroup)),
		session: int(s.number(statSession)),
		// A process whose first thread has ended shows as a zombie while the others run.
		zombie: s[0] == "X" || (s[0] == "Z" && s.number(statThreads) <= 1),
	}
}

func lookup(pid int) (entry, error) {
	s, err := readStat(pid)
	if err != nil {
		return entry{}, err
	}
	return s.entry(pid), nil
}

// readTable lists /proc again until nothing is new, since a daemon may fork
// after the listing and exit before it is read.
func readTable() table {
	const maxListings = 5
	t := table{}
	seen := map[int]bool{}
	for range maxListings {
		before := len(seen)
		for _, pid := range listPIDs() {
			if seen[pid] {
				continue
			}
			seen[pid] = true
			if s, err := readStat(pid); err == nil && s.number(statFlags)&flagKernelThread == 0 {
				t[pid] = s.entry(pid)
			}
		}
		if len(seen) == before {
			break
		}
	}
	return t
}

func listPIDs() []int {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(-1)
	pids := make([]int, 0, len(names))
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// readEnviron waits out an exec, in the middle of which the environment reads as empty.
func readEnviron(pid int) []string {
	const maxAttempts = 100
	for range maxAttempts {
		data, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
		if err != nil {
			return nil
		}
		if len(data) > 0 {
			return strings.Split(string(data), "\x00")
		}
		s, err := readStat(pid)
		if err != nil || s.entry(pid).zombie {
			return nil
		}
		if s.number(statCodeStart) != 0 && s.number(statEnvStart) == s.number(statEnvEnd) {
			return nil
		}
		time.Sleep(time.Millisecond)
	}
	return nil
}
