package sandbox

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/state"
)

const (
	// leastABI is the first version of Landlock that governs truncation. The one
	// before it brought the right to move a file between folders.
	leastABI = 3

	fileRights   = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	folderRights = fileRights | unix.LANDLOCK_ACCESS_FS_REFER |
		unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE |
		unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_SYM |
		unix.LANDLOCK_ACCESS_FS_MAKE_SOCK | unix.LANDLOCK_ACCESS_FS_MAKE_FIFO
	// deviceRights are granted nowhere: a new device file could reach a whole disk.
	deviceRights = unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK
)

var devices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx", "/dev/pts", "/dev/shm"}

// Check refuses unless this system can confine writes.
func Check() error {
	abi, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	return supported(int(abi), errno)
}

func supported(abi int, errno unix.Errno) error {
	switch {
	case errno == unix.EOPNOTSUPP:
		return state.Refuse("cannot confine the worker: Landlock is turned off in this kernel").
			WithHint("add landlock to the kernel's lsm= parameter, or run without --sandbox-mode")
	case errno != 0:
		return state.Refuse("cannot confine the worker: Landlock is not available: %v", errno).
			WithHint("use Linux 6.2 or later, in a container that permits Landlock, or run without --sandbox-mode")
	case abi < leastABI:
		return state.Refuse("cannot confine the worker: version %d of Landlock lets any file be emptied", abi).
			WithHint("use Linux 6.2 or later, or run without --sandbox-mode")
	}
	return nil
}

// Exec replaces this process with argv, which can then write only to the given
// paths and to terminals and the like. If it returns, the process must exit.
func Exec(writable, argv []string) error {
	if len(argv) == 0 {
		return errors.New("confine: no program was given")
	}
	if err := Check(); err != nil {
		return err
	}
	program := proc.LookPath(argv[0])
	if program == "" {
		return state.Refuse("cannot find the program %s", argv[0]).WithHint("install it, or put its folder on PATH")
	}
	handled := unix.LandlockRulesetAttr{Handled_access_fs: folderRights | deviceRights}
	rules, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled), 0)
	if errno != 0 {
		return fmt.Errorf("create the sandbox: %w", errno)
	}
	defer unix.Close(int(rules))
	for _, path := range slices.Concat(devices, writable) {
		if err := allow(rules, path); err != nil {
			return fmt.Errorf("make %s writable in the sandbox: %w", path, err)
		}
	}
	// Landlock binds one thread, and exec leaves only the thread that calls it.
	runtime.LockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("give up new privileges: %w", err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, rules, 0, 0); errno != 0 {
		return fmt.Errorf("enter the sandbox: %w", errno)
	}
	return fmt.Errorf("run %s: %w", argv[0], unix.Exec(program, argv, os.Environ()))
}

func allow(rules uintptr, path string) error {
	if strings.HasSuffix(path, separator) {
		// A folder that may not be made is one that the worker could not write either.
		if err := os.MkdirAll(path, 0o777); errors.Is(err, os.ErrPermission) || errors.Is(err, unix.EROFS) {
			return nil
		} else if err != nil {
			return err
		}
	}
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return err
	}
	rule := unix.LandlockPathBeneathAttr{Allowed_access: fileRights, Parent_fd: int32(fd)}
	if stat.Mode&unix.S_IFMT == unix.S_IFDIR {
		rule.Allowed_access = folderRights
	}
	if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, rules, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0); errno != 0 {
		return errno
	}
	return nil
}
