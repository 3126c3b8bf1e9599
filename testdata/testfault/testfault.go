//go:build linux && amd64

// Package testfault runs a real program, and kills a part of it or fills its
// disk at a chosen step. A step is a system call, by the program or any of its
// descendants, that changes a file or starts a program.
package testfault

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// ErrUnsupported reports a kernel that will not hold a program's calls.
var ErrUnsupported = errors.New("seccomp cannot notify here")

// Effect is what goes wrong.
type Effect int

// The effects.
const (
	None      Effect = iota
	Kill             // the process that takes the step
	KillAll          // every process at once
	FailOnce         // the step finds the disk full
	FailData         // from the step on, files can be made but not written
	FailSpace        // from the step on, nothing can be made or written
)

// Fault says what goes wrong, and when.
type Fault struct {
	Effect Effect
	// Among chooses the steps that count, and Skip how many of them go well. A
	// step reads "COMMAND LINE: CALL FILE".
	Among *regexp.Regexp
	Skip  int
	// After, if set, kills by the clock instead. Kill then hits the program itself.
	After time.Duration
}

// Outcome is how a run went.
type Outcome struct {
	Steps []string
	// Struck is the step at which the fault struck, or empty if it never did.
	Struck string
	Took   time.Duration
	// Err is how the program itself ended.
	Err error
}

type run struct {
	Fault
	Outcome
	// seen holds a handle on each process, so that no reused pid is ever signalled.
	seen map[int]*os.Process
}

// Run runs the command until it and all of its descendants have ended.
func Run(cmd *exec.Cmd, fault Fault, limit time.Duration) (Outcome, error) {
	trap, err := startTrapped(cmd)
	if err != nil {
		return Outcome{}, err
	}
	defer unix.Close(trap)
	began := time.Now()
	ended := make(chan error, 1)
	r := &run{Fault: fault, seen: map[int]*os.Process{}}
	go func() { ended <- cmd.Wait() }()
	for {
		waiting := []unix.PollFd{{Fd: int32(trap), Events: unix.POLLIN}}
		patience := time.Second
		if r.After > r.Took {
			patience = min(patience, r.After-r.Took)
		}
		_, _ = unix.Poll(waiting, int(patience.Milliseconds())+1)
		r.Took = time.Since(began)
		if waiting[0].Revents&unix.POLLHUP != 0 {
			break
		}
		if r.Took > limit && err == nil {
			err = fmt.Errorf("still running after %s", limit)
			r.Effect = KillAll
			r.strike("the time limit", cmd.Process)
		} else if r.After > 0 && r.Took > r.After && r.Struck == "" {
			r.strike(r.After.String(), cmd.Process)
		}
		if held := new(notification); waiting[0].Revents&unix.POLLIN != 0 && ioctl(trap, unix.SECCOMP_IOCTL_NOTIF_RECV, held) {
			answer(trap, held, r.decide(held))
		}
	}
	for _, process := range r.seen {
		_ = process.Release()
	}
	r.Err = <-ended
	return r.Outcome, err
}

// decide returns the error with which a held call is to fail, if any.
func (r *run) decide(held *notification) unix.Errno {
	call := calls[held.call]
	thread := int(held.thread)
	file := fileOf(thread, call, held.args[call.arg])
	if held.call == unix.SYS_WRITE && held.args[2] == 0 {
		return 0 // no bytes always fit
	}
	if call.name == "write" && !filepath.IsAbs(file) || strings.HasPrefix(file, "/dev/") && !strings.HasPrefix(file, "/dev/shm/") {
		return 0 // a pipe, a socket or a device
	}
	process := r.process(statusOf(thread, "Tgid"))
	line := commandLine(thread)
	step := fmt.Sprintf("%s: %s %s", line, call.name, file)
	r.Steps = append(r.Steps, step)

	if r.Struck == "" && r.Effect != None && r.After == 0 && r.isChosen(step) {
		// A child that has yet to become another program stands for its parent.
		if parent := statusOf(thread, "PPid"); call.name == "exec" && r.seen[parent] != nil && commandLine(parent) == line {
			r.strike(step, r.seen[parent])
		}
		r.strike(step, process)
		if r.Effect == FailOnce {
			return unix.ENOSPC
		}
	}
	switch {
	case r.Struck == "":
	case r.Effect == KillAll && process != nil:
		_ = process.Kill()
	case r.Effect == FailData && call.name == "write", r.Effect == FailSpace && needsSpace(thread, call, file):
		return unix.ENOSPC
	}
	return 0
}

// isChosen counts a step, and reports whether it is the one to go wrong.
func (r *run) isChosen(step string) bool {
	if !r.Among.MatchString(step) {
		return false
	}
	r.Skip--
	return r.Skip < 0
}

func (r *run) strike(step string, victim *os.Process) {
	if r.Effect == Kill && (victim == nil || victim.Kill() != nil) {
		return
	}
	r.Struck = step
	if r.Effect == KillAll {
		for _, process := range r.seen {
			_ = process.Kill()
		}
	}
}

// process returns a handle on a process whose call is being held, or nil if it has died.
func (r *run) process(pid int) *os.Process {
	if pid > 0 && r.seen[pid] == nil {
		r.seen[pid], _ = os.FindProcess(pid)
	}
	return r.seen[pid]
}

func needsSpace(thread int, call call, file string) bool {
	if !filepath.IsAbs(file) {
		file = fmt.Sprintf("/proc/%d/cwd/%s", thread, file)
	}
	_, err := os.Lstat(file)
	return call.name == "write" || err != nil && slices.Contains([]string{"create", "mkdir", "link"}, call.name)
}

func fileOf(thread int, call call, arg uint64) string {
	if call.name == "write" {
		file, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", thread, arg))
		return file
	}
	text := make([]byte, 512)
	_, _ = unix.ProcessVMReadv(thread, []unix.Iovec{{Base: &text[0], Len: uint64(len(text))}}, []unix.RemoteIovec{{Base: uintptr(arg), Len: len(text)}}, 0)
	text, _, _ = bytes.Cut(text, []byte{0})
	return string(text)
}

// commandLine leaves out the program's folder, and the options that come before git's subcommand.
func commandLine(thread int) string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", thread))
	args := strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00")
	args[0] = filepath.Base(args[0])
	for args[0] == "git" && len(args) > 2 && slices.Contains([]string{"-c", "--git-dir", "--work-tree"}, args[1]) {
		args = slices.Delete(args, 1, 3)
	}
	return strings.Join(args, " ")
}

func statusOf(thread int, field string) int {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", thread))
	_, rest, _ := strings.Cut(string(data), "\n"+field+":\t")
	value, _, _ := strings.Cut(rest, "\n")
	number, _ := strconv.Atoi(value)
	return number
}
