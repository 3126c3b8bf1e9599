package httpapi

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// askAs sends a GET or a POST from a socket that another user has made, and returns the status.
func (s *site) askAs(user int, line, token string) int {
	s.t.Helper()
	connections := make(chan net.Conn)
	go func() {
		defer close(connections)
		// The thread is never unlocked, so it ends with this goroutine and takes its user with it.
		runtime.LockOSThread()
		if assert.NoError(s.t, syscall.Setfsuid(user)) {
			connection, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
			assert.NoError(s.t, err)
			connections <- connection
		}
	}()
	connection := <-connections
	require.NotNil(s.t, connection)
	defer connection.Close()
	_, err := fmt.Fprintf(connection, "%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n", line, token)
	require.NoError(s.t, err)
	reply, err := http.ReadResponse(bufio.NewReader(connection), nil)
	require.NoError(s.t, err)
	return reply.StatusCode
}

func TestAnotherUserNeedsTheToken(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("only root can make a socket for another user; the package peer has the rule's own tests")
	}
	const stranger = 54321
	s := newSite(t).start("web")
	for path, methods := range s.api.Paths {
		for method := range methods {
			line := strings.ToUpper(method) + " " + strings.NewReplacer("{", "", "}", "").Replace(path)
			assert.Equal(t, 401, s.askAs(stranger, line, "wrong"), line)
		}
	}
	assert.Equal(t, 200, s.askAs(stranger, "GET /api/tasks", s.token))
	assert.Equal(t, 200, s.askAs(stranger, "GET /", ""), "the page holds nothing, and reads the token from its link")
	assert.Equal(t, 200, s.askAs(0, "GET /api/tasks", ""))
}
