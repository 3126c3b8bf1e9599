// Package peer finds out which user of this machine is at the other end of a
// connection on loopback.
package peer

import (
	"errors"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"runtime"
)

// IsStranger reports whether the connection was made by someone who is neither
// this process's user nor root. It is false where the system cannot tell, which
// is everywhere but on Linux.
func IsStranger(connection net.Conn) bool {
	server, isTCP := connection.LocalAddr().(*net.TCPAddr)
	client, _ := connection.RemoteAddr().(*net.TCPAddr)
	if !isTCP || runtime.GOOS != "linux" {
		return false
	}
	return isStranger(os.DirFS("/proc/net"), os.Geteuid(), plain(client.AddrPort()), plain(server.AddrPort()))
}

// readings is how often the table is read. It may skip a line while other sockets come and go.
const readings = 3

func isStranger(tables fs.FS, ownUser int, client, server netip.AddrPort) bool {
	canTell := false
	for range readings {
		sockets, err := readSockets(tables)
		// A system that has a table and will not show it now, for want of file handles say, fails closed.
		canTell = canTell || err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission)
		for _, socket := range sockets {
			// A socket that its owner has closed is listed as root's.
			if socket.local == client && socket.remote == server && socket.isOpen {
				return socket.user != ownUser && socket.user != 0
			}
			canTell = canTell || socket.local.Port() == server.Port()
		}
	}
	return canTell
}
