package peer

import (
	"fmt"
	"net"
	"net/netip"
	"runtime"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// line writes a row of the kernel's table. The addresses are as a little-endian machine has them.
func line(local, remote string, user, inode int) string {
	return fmt.Sprintf("   0: %s %s 01 00000000:00000000 00:00000000 00000000 %5d 0 %d 1 0000000000000000 100 0 0 10 0\n", local, remote, user, inode)
}

func TestWhoIsAStranger(t *testing.T) {
	const (
		me, other      = 1000, 1001
		server, client = "0100007F:0C1C", "0100007F:D431"
		mapped         = "0000000000000000FFFF0000"
		heading        = "  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode\n"
	)
	ours := heading + line(server, "00000000:0000", me, 1) + line(server, client, me, 2)
	for name, test := range map[string]struct {
		tcp, tcp6 string
		stranger  bool
	}{
		"the same user":                 {tcp: ours + line(client, server, me, 3)},
		"root":                          {tcp: ours + line(client, server, 0, 3)},
		"another user":                  {tcp: ours + line(client, server, other, 3), stranger: true},
		"the same user, through IPv6":   {tcp: ours, tcp6: heading + line(mapped+client, mapped+server, me, 3)},
		"another user, through IPv6":    {tcp: ours, tcp6: heading + line(mapped+client, mapped+server, other, 3), stranger: true},
		"a socket that is closed":       {tcp: ours + line(client, server, 0, 0), stranger: true},
		"a socket that is gone":         {tcp: ours, stranger: true},
		"ours, from that port to other": {tcp: ours + line(client, "0100007F:0050", me, 3), stranger: true},
		"ours, from another address":    {tcp: ours + line("0200007F:D431", server, me, 3), stranger: true},
		"a system that lists nothing":   {tcp: heading},
	} {
		tables := fstest.MapFS{"tcp": {Data: []byte(test.tcp)}, "tcp6": {Data: []byte(test.tcp6)}}
		got := isStranger(tables, me, netip.MustParseAddrPort("127.0.0.1:54321"), netip.MustParseAddrPort("127.0.0.1:3100"))
		assert.Equal(t, test.stranger, got, name)
	}
	assert.False(t, isStranger(fstest.MapFS{}, me, netip.AddrPort{}, netip.AddrPort{}), "a system with no table cannot tell")
}

func TestOurOwnConnectionIsNoStrangerUntilItIsClosed(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	client, err := net.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	accepted, err := listener.Accept()
	require.NoError(t, err)
	defer accepted.Close()

	assert.False(t, IsStranger(accepted))
	require.NoError(t, client.Close())
	assert.Equal(t, runtime.GOOS == "linux", IsStranger(accepted))
}
