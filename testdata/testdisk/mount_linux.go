package testdisk

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/hanwen/go-fuse/v2/fuse"
)

// The server is a second copy of the test binary. In the test's own process it
// could deadlock: while Go starts a program in a mounted folder, a garbage
// collection would stop the server and wait for that start.
const serverVariable = "TESTDISK_SERVE"

func init() {
	dir := os.Getenv(serverVariable)
	if dir == "" {
		return
	}
	if err := serve(dir); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	os.Exit(0)
}

// backing returns the ordinary folder that holds the files of a mounted one.
func backing(dir string) string { return dir + ".disk" }

func mount(dir string) (unmount func(), err error) {
	if err := os.Rename(dir, backing(dir)); err != nil {
		return nil, err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	server := exec.Command(self)
	// It takes one request at a time, and more threads would only wake each other.
	server.Env = append(os.Environ(), serverVariable+"="+dir, "GOMAXPROCS=1")
	// So that it outlives a Ctrl-C for long enough to unmount.
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := server.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := server.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := server.Start(); err != nil {
		return nil, err
	}
	unmount = func() {
		_ = input.Close()
		_ = server.Wait()
	}
	answer, _ := bufio.NewReader(output).ReadString('\n')
	if answer != "mounted\n" {
		unmount()
		return nil, fmt.Errorf("mount a FUSE file system, which takes root or fusermount: %s", strings.TrimSpace(answer))
	}
	return unmount, nil
}

// serve keeps dir mounted until its input ends, as it also does if the test is killed.
func serve(dir string) error {
	syscall.Umask(0) // the caller's has been applied already
	// One request at a time, so that none sees half of a rename.
	options := &fuse.MountOptions{DirectMount: true, DisableXAttrs: true, DisableReadDirPlus: true, SingleThreaded: true}
	server, err := fuse.NewServer(newFolding(backing(dir)), dir, options)
	if err != nil {
		return err
	}
	go server.Serve()
	if err := server.WaitMount(); err != nil {
		return err
	}
	fmt.Println("mounted")
	_, _ = io.Copy(io.Discard, os.Stdin)
	// Detaching works while a background process is still inside, but only for root.
	if err := syscall.Unmount(dir, syscall.MNT_DETACH); err == nil {
		return nil
	}
	return server.Unmount()
}
