package testforge

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"sync"
)

// Proxy stands on loopback in front of a forge. It notes each request, and spoils those that it is told to.
type Proxy struct {
	*httptest.Server
	site    *url.URL
	forward *httputil.ReverseProxy

	mutex    sync.Mutex
	faults   []*fault
	requests []string
}

// fault is what becomes of the requests that match.
type fault struct {
	method string
	path   *regexp.Regexp
	// left counts down to 0. A negative one lasts.
	left int
	// status is the answer. With none the connection is cut, after the forge has done the work if done is set.
	status int
	done   bool
}

// StartProxy starts a proxy for the forge at a URL.
func StartProxy(site string) (*Proxy, error) {
	target, err := url.Parse(site)
	if err != nil {
		return nil, err
	}
	p := &Proxy{site: target}
	p.forward = &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Host = r.In.Host
			r.Out.Header.Del("Accept-Encoding") // so that the links can be read
			r.Out.Header.Del("Expect")          // so that there is only one answer
		},
		ErrorLog: log.New(io.Discard, "", 0),
	}
	p.Server = httptest.NewUnstartedServer(http.HandlerFunc(p.serve))
	// Clients quietly repeat a request that fails on a connection that they have used before.
	p.Config.SetKeepAlivesEnabled(false)
	p.Start()
	return p, nil
}

// Down cuts every connection until [Proxy.Up].
func (p *Proxy) Down() { _ = p.add("", fault{left: -1}) }

// Up ends every fault.
func (p *Proxy) Up() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.faults = nil
}

// Fail answers with a status, in the forge's place, the requests that match "METHOD PATH-REGEXP".
// It does so a number of times, or until [Proxy.Up] if that is negative.
func (p *Proxy) Fail(pattern string, status, times int) error {
	return p.add(pattern, fault{status: status, left: times})
}

// Drop lets the forge act on the next request that matches, and loses its answer.
func (p *Proxy) Drop(pattern string) error { return p.add(pattern, fault{done: true, left: 1}) }

func (p *Proxy) add(pattern string, f fault) (err error) {
	method, path, _ := strings.Cut(pattern, " ")
	f.method = method
	f.path, err = regexp.Compile(path)
	if err != nil {
		return err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.faults = append(p.faults, &f)
	return nil
}

// Requests returns a line "METHOD PATH?QUERY STATUS" for each request. The status of one without an answer is "lost".
func (p *Proxy) Requests() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return strings.Join(p.requests, "")
}

// ClearRequests forgets the requests so far.
func (p *Proxy) ClearRequests() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.requests = nil
}

func (p *Proxy) note(r *http.Request, status any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.requests = append(p.requests, fmt.Sprintln(r.Method, r.URL.RequestURI(), status))
}

func (p *Proxy) faultFor(r *http.Request) *fault {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, f := range p.faults {
		if f.left != 0 && (f.method == "" || f.method == r.Method) && f.path.MatchString(r.URL.Path) {
			f.left--
			return f
		}
	}
	return nil
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	answer := httptest.NewRecorder()
	f := p.faultFor(r)
	if f == nil || f.done {
		p.forward.ServeHTTP(answer, r)
	}
	if f != nil && f.status == 0 {
		p.note(r, "lost")
		panic(http.ErrAbortHandler)
	}
	if f != nil {
		refuse(answer, f.status)
	}
	p.note(r, answer.Code)
	p.send(w, answer)
}

func refuse(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "application/json")
	if status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "1")
	}
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"message": %q}`, http.StatusText(status))
}

// send makes the API's links lead to the proxy, as they would on a server that is set up to be behind one.
func (p *Proxy) send(w http.ResponseWriter, answer *httptest.ResponseRecorder) {
	site := p.site.String() + "/"
	for name, values := range answer.Header() {
		for _, value := range values {
			w.Header().Add(name, strings.ReplaceAll(value, site, p.URL+"/"))
		}
	}
	body := answer.Body.Bytes()
	if strings.Contains(w.Header().Get("Content-Type"), "json") {
		body = bytes.ReplaceAll(body, []byte(site), []byte(p.URL+"/"))
		w.Header().Del("Content-Length")
	}
	w.WriteHeader(answer.Code)
	_, _ = w.Write(body)
}
