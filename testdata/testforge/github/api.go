package github

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	version       = "3.19.0"
	documentation = "https://docs.github.com/rest"
	hourlyLimit   = 5000
	// maxPage is small, so that every test meets paging.
	maxPage = 2

	repoRoute = "/repos/{owner}/{repo}"
)

// route is an operation, with its path as the description spells it.
type route struct {
	method, path string
	answer       func(*call) reply
}

func routes() []route {
	return []route{
		{"GET", "/meta", (*call).getMeta},
		{"GET", repoRoute, (*call).getRepository},
		{"GET", repoRoute + "/collaborators/{username}/permission", (*call).getPermission},
		{"GET", repoRoute + "/pulls", (*call).listPulls},
		{"POST", repoRoute + "/pulls", (*call).createPull},
		{"GET", repoRoute + "/pulls/{pull_number}", (*call).getPull},
		{"PATCH", repoRoute + "/pulls/{pull_number}", (*call).updatePull},
		{"GET", repoRoute + "/pulls/{pull_number}/reviews", (*call).listReviews},
		{"GET", repoRoute + "/pulls/{pull_number}/comments", (*call).listReviewComments},
		{"GET", repoRoute + "/issues", (*call).listIssues},
		{"GET", repoRoute + "/issues/{issue_number}", (*call).getIssue},
		{"GET", repoRoute + "/issues/{issue_number}/comments", (*call).listComments},
		{"GET", repoRoute + "/issues/{issue_number}/events", (*call).listEvents},
		{"GET", repoRoute + "/commits/{ref}/check-runs", (*call).listCheckRuns},
		{"GET", repoRoute + "/commits/{ref}/statuses", (*call).listStatuses},
		{"GET", repoRoute + "/actions/runs", (*call).listWorkflowRuns},
		{"GET", repoRoute + "/actions/jobs/{job_id}/logs", (*call).redirectToLog},
	}
}

// call is one request to the API.
type call struct {
	*Site
	request *http.Request
	query   url.Values
	body    []byte
	// root is the site's address as the client knows it, which may be a proxy's.
	root  string
	login string
	repo  *repository
	// subject is the issue or pull request that the path names.
	subject *issue
	// header is the reply's.
	header http.Header
}

type reply struct {
	status int
	body   any
}

func failure(status int, message string) reply {
	return reply{status, object{"message": message, "documentation_url": documentation, "status": strconv.Itoa(status)}}
}

func notFound() reply { return failure(http.StatusNotFound, "Not Found") }

func (s *Site) routeAPI(mux *http.ServeMux) {
	for _, known := range routes() {
		mux.HandleFunc(known.method+" /api/v3"+known.path, func(w http.ResponseWriter, r *http.Request) { s.serveAPI(w, r, known) })
	}
	mux.HandleFunc("/api/v3/", func(w http.ResponseWriter, r *http.Request) {
		s.problem(r, "the stand-in has no such route")
		http.NotFound(w, r)
	})
}

func (s *Site) serveAPI(w http.ResponseWriter, r *http.Request, known route) {
	sent, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client has gone
	}
	r.Body = io.NopCloser(bytes.NewReader(sent))
	if err := checkRequest(known, r, sent); err != nil {
		s.problem(r, err)
	}

	c := &call{Site: s, request: r, query: r.URL.Query(), body: sent, root: "http://" + r.Host, header: w.Header()}
	answer := c.answer(known)
	var body []byte
	if answer.body != nil {
		body, _ = json.Marshal(answer.body) // it holds only plain values
		c.header.Set("Content-Type", "application/json; charset=utf-8")
	}
	if err := CheckReply(known.method, known.path, answer.status, c.header, body); err != nil {
		s.problem(r, err)
	}
	c.send(w, answer.status, body)
}

// answer first finds who asks, and about what.
func (c *call) answer(known route) reply {
	if !strings.HasPrefix(known.path, repoRoute) {
		return known.answer(c)
	}
	scheme, token, _ := strings.Cut(c.request.Header.Get("Authorization"), " ")
	c.login = c.loginOf(token)
	if c.login == "" || !strings.EqualFold(scheme, "bearer") && !strings.EqualFold(scheme, "token") {
		return failure(http.StatusUnauthorized, "Bad credentials")
	}

	c.repo = c.repositories[strings.ToLower(c.request.PathValue("owner"))]
	if c.repo == nil || !strings.EqualFold(c.request.PathValue("repo"), project) {
		return notFound()
	}
	if c.repo != c.base && known.path != repoRoute {
		c.problem(c.request, "a fork has no pull requests, issues or checks of its own here")
		return notFound()
	}

	pullNumber := c.request.PathValue("pull_number")
	if named := pullNumber + c.request.PathValue("issue_number"); named != "" {
		number, _ := strconv.Atoi(named) // nothing has the number 0
		c.subject = c.issue(number)
		if c.subject == nil || pullNumber != "" && !c.subject.isPull() {
			return notFound()
		}
	}
	return known.answer(c)
}

// send answers 304 to a client that has the reply already. That does not count against its limit.
func (c *call) send(w http.ResponseWriter, status int, body []byte) {
	if c.request.Method == http.MethodGet && status == http.StatusOK {
		tag := fmt.Sprintf(`W/"%x"`, sha256.Sum256(append([]byte(c.header.Get("Link")), body...)))
		c.header.Set("ETag", tag)
		c.header.Set("Cache-Control", "private, max-age=60, s-maxage=60")
		if c.request.Header.Get("If-None-Match") == tag {
			status = http.StatusNotModified
			body = nil
		}
	}
	if status != http.StatusNotModified {
		c.requests++
	}
	c.header.Set("X-GitHub-Enterprise-Version", version)
	c.header.Set("X-RateLimit-Resource", "core")
	c.header.Set("X-RateLimit-Limit", fmt.Sprint(hourlyLimit))
	c.header.Set("X-RateLimit-Used", fmt.Sprint(c.requests))
	c.header.Set("X-RateLimit-Remaining", fmt.Sprint(hourlyLimit-c.requests))
	c.header.Set("X-RateLimit-Reset", fmt.Sprint(c.base.at.Add(time.Hour).Unix()))
	w.WriteHeader(status)
	_, _ = w.Write(body) // the client may have gone
}

func (c *call) decode(into any) bool { return json.Unmarshal(c.body, into) == nil }

// page cuts out the page that is asked for, and links to the others.
func (c *call) page(all []object) []object {
	size := maxPage
	if c.query.Get("per_page") == "1" {
		size = 1
	}
	number, _ := strconv.Atoi(c.query.Get("page"))
	number = max(number, 1)
	last := (len(all) + size - 1) / size

	var links []string
	link := func(relation string, page int) {
		query := c.request.URL.Query()
		query.Set("page", strconv.Itoa(page))
		links = append(links, fmt.Sprintf(`<%s%s?%s>; rel=%q`, c.root, c.request.URL.EscapedPath(), query.Encode(), relation))
	}
	if number > 1 {
		link("prev", number-1)
		link("first", 1)
	}
	if number < last {
		link("next", number+1)
		link("last", last)
	}
	if links != nil {
		c.header.Set("Link", strings.Join(links, ", "))
	}
	return append([]object{}, all[min((number-1)*size, len(all)):min(number*size, len(all))]...)
}
