//go:build linux

package speed

import (
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"
)

// meter stands before an API server, and counts the requests and the bytes in both directions.
type meter struct {
	net.Listener
	address         string
	requests, bytes atomic.Int64
}

func startMeter(b *testing.B, apiServer string) *meter {
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "https", Host: apiServer})
	proxy.Transport = &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}} // the test cluster signs its own certificate
	proxy.ErrorLog = log.New(io.Discard, "", 0)                                               // each watch ends by being cut
	m := &meter{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.requests.Add(1)
		proxy.ServeHTTP(w, r)
	}))
	m.Listener = server.Listener
	m.address = m.Addr().String()
	server.Listener = m
	server.StartTLS()
	b.Cleanup(server.Close)
	return m
}

func (m *meter) Accept() (net.Conn, error) {
	conn, err := m.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return countedConn{conn, &m.bytes}, nil
}

func (m *meter) reset() {
	m.requests.Store(0)
	m.bytes.Store(0)
}

func (m *meter) report(b *testing.B, tasks float64) {
	b.ReportMetric(float64(m.requests.Load())/tasks, "requests/task")
	b.ReportMetric(float64(m.bytes.Load())/tasks/1e6, "wire-MB/task")
}

type countedConn struct {
	net.Conn
	bytes *atomic.Int64
}

func (c countedConn) Read(data []byte) (int, error) {
	count, err := c.Conn.Read(data)
	c.bytes.Add(int64(count))
	return count, err
}

func (c countedConn) Write(data []byte) (int, error) {
	count, err := c.Conn.Write(data)
	c.bytes.Add(int64(count))
	return count, err
}
