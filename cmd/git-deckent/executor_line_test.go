package main

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"
)

// relay passes connections on to a server, unless it is cut.
type relay struct {
	listener net.Listener

	mu    sync.Mutex
	isCut bool
	open  []net.Conn
}

func startRelay(t testing.TB, host, server string) *relay {
	listener, err := net.Listen("tcp", host+":0")
	require.NoError(t, err)
	r := &relay{listener: listener}
	t.Cleanup(func() {
		_ = listener.Close()
		r.cut()
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go r.pass(client, server)
		}
	}()
	return r
}

func (r *relay) address() string { return r.listener.Addr().String() }

func (r *relay) pass(client net.Conn, address string) {
	defer client.Close()
	if !r.admit(client) {
		return
	}
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(server, client)
		_ = server.Close()
	}()
	_, _ = io.Copy(client, server)
}

func (r *relay) admit(client net.Conn) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.open = append(r.open, client)
	return !r.isCut
}

func (r *relay) cut() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.isCut = true
	for _, client := range r.open {
		_ = client.Close()
	}
	r.open = nil
}

func (r *relay) reconnect() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.isCut = false
}

// podmanLine stands for the connection to a podman on another machine.
// Cutting it kills the script's "podman exec" processes, and has new commands fail.
type podmanLine struct {
	ts     *testscript.TestScript
	folder string
}

// wrapper returns the shell script that starts the real podman.
func (l *podmanLine) wrapper(podman string) string {
	return fmt.Sprintf(`PATH=/usr/bin:/usr/sbin:/bin:/sbin
case " $* " in *" exec "*) echo $$ >>%[1]q/execs ;; esac
if [ -e %[1]q/cut ]; then
	echo "Error: unable to connect to Podman socket: connection refused" >&2
	exit 125
fi
exec %[2]q "$@"`, l.folder, podman)
}

func (l *podmanLine) cut() {
	l.ts.Check(os.WriteFile(filepath.Join(l.folder, "cut"), nil, 0o600))
	execs, _ := os.ReadFile(filepath.Join(l.folder, "execs"))
	for _, field := range strings.Fields(string(execs)) {
		pid, err := strconv.Atoi(field)
		l.ts.Check(err)
		// The number of a process that has ended may be another's by now.
		environment, _ := os.ReadFile(filepath.Join("/proc", field, "environ"))
		if !slices.Contains(strings.Split(string(environment), "\x00"), "HOME="+l.ts.Getenv("HOME")) {
			continue
		}
		if process, err := os.FindProcess(pid); err == nil {
			_ = process.Kill()
		}
	}
}

func (l *podmanLine) reconnect() { l.ts.Check(os.Remove(filepath.Join(l.folder, "cut"))) }
