package peer

import (
	"encoding/binary"
	"encoding/hex"
	"io/fs"
	"net/netip"
	"strconv"
	"strings"
)

// socket is one line of Linux's table of TCP sockets.
type socket struct {
	local, remote netip.AddrPort
	user          int
	isOpen        bool
}

// readSockets reads the table for IPv6 too, since such a socket can connect to an IPv4 address.
func readSockets(tables fs.FS) ([]socket, error) {
	text, err := fs.ReadFile(tables, "tcp")
	if err != nil {
		return nil, err
	}
	more, _ := fs.ReadFile(tables, "tcp6") // it is missing where IPv6 is off
	var sockets []socket
	for line := range strings.Lines(string(text) + string(more)) {
		const localColumn, remoteColumn, userColumn, inodeColumn = 1, 2, 7, 9
		columns := strings.Fields(line)
		if len(columns) <= inodeColumn {
			continue
		}
		user, err := strconv.Atoi(columns[userColumn])
		if err != nil {
			continue // the heading
		}
		sockets = append(sockets, socket{
			local: parseAddress(columns[localColumn]), remote: parseAddress(columns[remoteColumn]),
			user: user, isOpen: columns[inodeColumn] != "0",
		})
	}
	return sockets, nil
}

// parseAddress reads "0100007F:0C1C": groups of four bytes in this machine's order, and a port.
func parseAddress(text string) netip.AddrPort {
	host, portText, _ := strings.Cut(text, ":")
	groups, _ := hex.DecodeString(host)
	var inOrder []byte
	for ; len(groups) >= 4; groups = groups[4:] {
		inOrder = binary.NativeEndian.AppendUint32(inOrder, binary.BigEndian.Uint32(groups))
	}
	address, _ := netip.AddrFromSlice(inOrder)
	port, _ := strconv.ParseUint(portText, 16, 16)
	return plain(netip.AddrPortFrom(address, uint16(port)))
}

// plain writes an IPv4 address the same way, whichever kind of socket has it.
func plain(address netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(address.Addr().Unmap(), address.Port())
}
