package testmodel

import (
	"net"
	"time"
)

func (m *Model) connectClaude() []string {
	return []string{
		"ANTHROPIC_BASE_URL=" + m.URL, "ANTHROPIC_API_KEY=sk-ant-dummy", "SHELL=/bin/bash",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1",
		"CLAUDE_CLOSED_URL=" + m.closedURL(),
	}
}

// closedURL returns an address that refuses connections: our own end of a
// connection to the model, whose port no other test's server can be given meanwhile.
func (m *Model) closedURL() string {
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: m.Listener.Addr().(*net.TCPAddr).IP}}
	conn, err := dialer.Dial("tcp", m.Listener.Addr().String())
	if err != nil {
		panic(err) // as httptest does when loopback fails
	}
	time.AfterFunc(time.Hour, func() { _ = conn.Close() }) // keeps it from the garbage collector
	return "http://" + conn.LocalAddr().String()
}
