//go:build unix

package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
)

func TestTextStaysText(t *testing.T) {
	t.Parallel()
	const markup = `<img src=x onerror=alert(1)><b>bold | #(date) &amp;`
	s := newSite(t, "deckent.toml", "[checks]\ntest = 'cat ./*.txt; false'\n")
	s.work(s.repo, markup, `printf '\033[31m%s\033[0m\n' '`+markup+`' | tee '`+markup+`.txt'`)
	p := s.browse()
	task := s.board() + "/tasks/000-001"
	for _, view := range []struct{ address, selector string }{
		{"#/", ".need a"}, {s.board(), ".task-card a"}, {task, "h1"}, {task, ".output"}, {task, "[aria-label=Verdict] pre"},
	} {
		p.visit(view.address)
		p.waitFor(view.selector, markup)
		assert.NotContains(t, p.text(view.selector), "\x1b")
		assert.Zero(t, eval[int](p, "document.querySelectorAll('main :is(img, b)').length"), view)
	}
	p.visit(task + "/review")
	p.waitFor("main", markup+".txt", "[31m"+markup)
	assert.Zero(t, eval[int](p, "document.querySelectorAll('main img').length"))

	hosts := eval[[]string](p, "[...new Set(performance.getEntriesByType('resource').map(entry => new URL(entry.name).host))]")
	assert.Equal(t, []string{s.url.Host}, hosts)

	// Should markup ever get through, the page's policy keeps it from running.
	p.expectErrors("Content Security Policy")
	assert.False(t, eval[bool](p, `document.head.append(Object.assign(document.createElement("script"), {text: "window.ran = true"})), "ran" in window`))
}

func TestOnlyThePageItselfMayAsk(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", shellAgent)
	tasks := "http://" + s.url.Host + "/api/tasks"
	for _, header := range [][2]string{{"Origin", "http://other.invalid"}, {"Host", "other.invalid"}} {
		request, err := http.NewRequest(http.MethodPost, tasks, strings.NewReader(`{"prompt":"Hello"}`))
		require.NoError(t, err)
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set(header[0], header[1])
		request.Host = request.Header.Get("Host")
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, http.StatusForbidden, response.StatusCode, header[0])
	}

	// A form on another page, whose body happens to be valid JSON.
	p := s.browse()
	p.expectErrors("403", "415", "404")
	form := fmt.Sprintf(`<form method=post enctype=text/plain action=%q><input name='{"prompt":"a' value='b"}'><button>Send</button></form>`, tasks)
	p.do(chromedp.Navigate("data:text/html," + url.PathEscape(form)))
	_, err := chromedp.RunResponse(p.ctx, chromedp.Click("button"))
	require.NoError(t, err)
	p.waitFor("body", `"error"`)

	var made []state.Task
	s.get("/api/tasks", &made)
	assert.Empty(t, made)
}

func TestKeysAreAnsweredWhileGitIsSlow(t *testing.T) {
	t.Parallel()
	s := prepareSite(t, "README.md", "A project.\n")
	for i := range 30 {
		s.deckent("new", fmt.Sprintf("Task number %d.", i+1))
	}
	git, err := exec.LookPath("git")
	require.NoError(t, err)
	home := s.repo.At(s.home)
	gate := filepath.Join(s.home, "slow")
	home.Write("bin/git", fmt.Sprintf("#!/bin/sh\nwhile [ -e %q ]; do : >%[1]q.met; sleep 0.2; done\nexec %q \"$@\"\n", gate, git))
	require.NoError(t, os.Chmod(filepath.Join(s.home, "bin/git"), 0o777))
	s.start()
	p := s.browse()
	p.waitFor("h1", "Needs you")

	// From here on no git command ends.
	home.Write("slow", "")
	defer os.Remove(gate)
	p.press("gt")
	p.until("document.querySelectorAll('.task-card').length === 30")
	require.Eventually(t, func() bool { _, err := os.Stat(gate + ".met"); return err == nil }, waitLimit, waitLimit/1000)
	for range 8 { // more visits than the browser has connections
		p.press("jjjk" + kb.Enter)
		p.waitFor("h1", "Task number 29.")
		p.press("gt")
		p.waitFor(".board")
	}
	p.press("/number 17.")
	p.until("document.querySelectorAll('.task-card').length === 1")
	p.visit("#/projects")
	p.waitFor("li", "30 tasks")
}
