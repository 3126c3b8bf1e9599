//go:build linux && amd64

package testfault

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// launcher is the name under which a test binary sets the trap, and then
// becomes the program that its arguments name.
const launcher = "testfault-launcher"

// call describes a system call that changes a file or starts a program.
type call struct {
	name string
	// arg is the argument that names the file: a descriptor for "write", else a path.
	arg int
}

var calls = map[int32]call{
	unix.SYS_WRITE: {"write", 0}, unix.SYS_PWRITE64: {"write", 0}, unix.SYS_WRITEV: {"write", 0}, unix.SYS_COPY_FILE_RANGE: {"write", 2},
	unix.SYS_OPENAT: {"create", 1}, unix.SYS_MKDIR: {"mkdir", 0}, unix.SYS_MKDIRAT: {"mkdir", 1},
	unix.SYS_LINK: {"link", 1}, unix.SYS_LINKAT: {"link", 3}, unix.SYS_SYMLINK: {"link", 1}, unix.SYS_SYMLINKAT: {"link", 2},
	unix.SYS_RENAME: {"rename", 1}, unix.SYS_RENAMEAT: {"rename", 3}, unix.SYS_RENAMEAT2: {"rename", 3},
	unix.SYS_UNLINK: {"remove", 0}, unix.SYS_UNLINKAT: {"remove", 1}, unix.SYS_RMDIR: {"remove", 0},
	unix.SYS_EXECVE: {"exec", 0},
}

// notification and response are the kernel's seccomp_notif and seccomp_notif_resp.
type notification struct {
	id     uint64
	thread uint32
	_      uint32 // flags
	call   int32
	_      uint32 // architecture
	_      uint64 // instruction pointer
	args   [6]uint64
}

type response struct {
	id    uint64
	_     int64 // value
	errno int32
	flags uint32
}

func init() {
	if os.Args[0] == launcher {
		fmt.Fprintln(os.Stderr, launch(os.Args[1:]))
		os.Exit(125)
	}
}

// launch makes the kernel hold each of the calls until whoever is at the other
// end of descriptor 3 has answered for it. That needs no privilege.
func launch(argv []string) error {
	runtime.LockOSThread()
	program, err := exec.LookPath(argv[0])
	if err = errors.Join(err, unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)); err != nil {
		return err
	}
	rules := filter()
	trap, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER,
		uintptr(unsafe.Pointer(&unix.SockFprog{Len: uint16(len(rules)), Filter: &rules[0]})))
	if errno != 0 {
		return fmt.Errorf("seccomp: %w", errno)
	}
	if err := errors.Join(unix.Sendmsg(3, []byte{0}, unix.UnixRights(int(trap)), nil, 0), unix.Close(3)); err != nil {
		return err
	}
	return unix.Exec(program, argv, os.Environ())
}

func filter() []unix.SockFilter {
	const load, equal, hasBits = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ, unix.BPF_JMP | unix.BPF_JSET
	const thirdArgument = 32
	hold := unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_USER_NOTIF}
	allow := unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW}
	rules := []unix.SockFilter{
		{Code: load},
		{Code: equal, K: unix.SYS_OPENAT, Jf: 4},
		{Code: load, K: thirdArgument},
		{Code: hasBits, K: unix.O_CREAT, Jf: 1},
		hold, allow,
	}
	for number := range calls {
		rules = append(rules, unix.SockFilter{Code: equal, K: uint32(number), Jf: 1}, hold)
	}
	return append(rules, allow)
}

// startTrapped starts the command, and returns the descriptor at which its
// calls and those of all its descendants arrive.
func startTrapped(cmd *exec.Cmd) (trap int, err error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	defer unix.Close(pair[0])
	theirs := os.NewFile(uintptr(pair[1]), "trap")
	cmd.Path = "/proc/self/exe"
	cmd.Args = append([]string{launcher}, cmd.Args...)
	cmd.ExtraFiles = []*os.File{theirs}
	if err := errors.Join(cmd.Start(), theirs.Close()); err != nil {
		return 0, err
	}
	rights := make([]byte, unix.CmsgSpace(4))
	_, size, _, _, err := unix.Recvmsg(pair[0], []byte{0}, rights, unix.MSG_CMSG_CLOEXEC)
	if err != nil || size == 0 {
		return 0, errors.Join(ErrUnsupported, err, cmd.Wait())
	}
	return int(*(*int32)(unsafe.Pointer(&rights[unix.CmsgLen(0)]))), nil
}

func ioctl[T any](trap int, request uintptr, data *T) bool {
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(trap), request, uintptr(unsafe.Pointer(data)))
	return errno == 0
}

// answer lets a held call go ahead, or fails it.
func answer(trap int, held *notification, errno unix.Errno) {
	reply := response{id: held.id, errno: -int32(errno)}
	if errno == 0 {
		reply.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	}
	ioctl(trap, unix.SECCOMP_IOCTL_NOTIF_SEND, &reply) // fails if the caller has died
}
