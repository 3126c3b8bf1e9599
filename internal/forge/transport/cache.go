package transport

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/git-deckent/git-deckent/state"
)

const (
	// maxAnswerBytes bounds one answer in JSON, and maxCacheBytes all that are remembered.
	maxAnswerBytes = 32 << 20
	maxCacheBytes  = 64 << 20
)

// cache remembers answers, so that a request can ask whether one has changed. GitHub does not
// count such a request against the rate limit. No answer is ever used without asking.
type cache struct {
	mutex   sync.Mutex
	answers map[string]*answer
	bytes   int
}

type answer struct {
	header  http.Header
	content []byte
}

// readJSON reads an answer in JSON whole, and leaves it in place. Any other, such as a log, stays a stream.
func readJSON(response *http.Response) ([]byte, error) {
	if !strings.Contains(response.Header.Get("Content-Type"), "json") {
		return nil, nil
	}
	defer response.Body.Close()
	host := response.Request.URL.Host
	content, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes+1))
	if err != nil {
		return nil, unreachable(host, err)
	} else if len(content) > maxAnswerBytes {
		return nil, state.Refuse("an answer from %s is longer than %d MiB", host, maxAnswerBytes>>20).
			WithHint("check that the remote's URL is right, with 'git remote -v'")
	}
	response.Body = io.NopCloser(bytes.NewReader(content))
	return content, nil
}

// askIfChanged makes the request conditional if an earlier answer is known, and returns that answer.
func (c *cache) askIfChanged(request *http.Request) *answer {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	known := c.answers[request.URL.String()]
	if known == nil || request.Method != http.MethodGet {
		return nil
	}
	request.Header.Set("If-None-Match", known.header.Get("ETag"))
	return known
}

// complete puts the known answer in place of "not modified", and remembers a new one.
func (c *cache) complete(response *http.Response, content []byte, known *answer) *http.Response {
	if response.StatusCode == http.StatusNotModified && known != nil {
		response.Body.Close()
		return &http.Response{
			Status: "200 OK", StatusCode: http.StatusOK, Request: response.Request,
			Header: known.header.Clone(), Body: io.NopCloser(bytes.NewReader(known.content)), ContentLength: int64(len(known.content)),
		}
	}
	isRead := response.Request.Method == http.MethodGet && response.StatusCode == http.StatusOK
	if isRead && content != nil && response.Header.Get("ETag") != "" {
		c.remember(response.Request.URL.String(), &answer{response.Header.Clone(), content})
	}
	return response
}

func (c *cache) remember(address string, fresh *answer) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	// Starting again costs one round of full answers, and is rare.
	if c.answers == nil || c.bytes > maxCacheBytes {
		c.answers = map[string]*answer{}
		c.bytes = 0
	}
	c.answers[address] = fresh
	c.bytes += len(fresh.content)
}
