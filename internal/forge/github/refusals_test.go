package github_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/state"
)

// scripted is a client of a server that answers what the stand-in never does.
func scripted(t *testing.T, head forge.Name, answer http.HandlerFunc) forge.Forge {
	server := httptest.NewServer(answer)
	t.Cleanup(server.Close)
	return connect(t, server.URL+"/", "token", head)
}

func TestRefusalsSayWhatHappened(t *testing.T) {
	for _, test := range []struct {
		status     int
		body       string
		kind       error
		says, hint string
	}{
		{403, `{"message":"Resource not accessible by personal access token"}`, forge.ErrLogin, "Resource not accessible", "scope"},
		{404, `{"message":"Not Found"}`, state.ErrNotFound, "no team/project, or hides it", "scope"},
		{410, `{"message":"Gone for good"}`, state.ErrNotFound, "Gone for good", ""},
		{422, `{"message":"Draft pull requests are not supported in this repository."}`, nil, "no draft", "without --draft"},
		{422, `{"errors":[{"message":"one\n\u001btwo"},{"field":"head","code":"invalid"}]}`, nil, "one two; head invalid", ""},
		{400, `<html>`, nil, "400 Bad Request", ""},
		{200, `<html>`, forge.ErrUnreachable, "cannot be read", "again"},
		{401, `{}`, forge.ErrLogin, "refused the login", ""},
		{502, `{}`, forge.ErrUnreachable, "502", "again"},
	} {
		client := scripted(t, project, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(test.status)
			fmt.Fprint(w, test.body)
		})
		_, err := client.OpenPull(t.Context(), forge.NewPull{Title: "Work", Branch: "work", Base: "main"})
		refusal, refused := errors.AsType[*state.Refusal](err)
		require.True(t, refused, "%v", err)
		assert.Equal(t, test.kind, refusal.Kind, test.body)
		assert.ErrorContains(t, err, test.says)
		assert.NotContains(t, err.Error(), "http://")
		assert.Contains(t, refusal.Hint(), test.hint)
	}
}

func TestEntryAfterAFullPageThatHasNotChanged(t *testing.T) {
	client := scripted(t, project, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Query().Get("page") {
		case "1":
			fmt.Fprint(w, "["+strings.Repeat("{},", 99)+`{"event":"labeled","label":{"name":"a"},"actor":{"login":"dev"}}]`)
		case "2":
			fmt.Fprint(w, `[{"event":"unlabeled","label":{"name":"a"}}]`)
		}
	})
	labelling, err := client.Labelling(t.Context(), 1, "a")
	require.NoError(t, err)
	assert.Zero(t, labelling)
}

func TestEndlessListIsRefused(t *testing.T) {
	client := scripted(t, project, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Link", `</?page=2>; rel="next"`)
		fmt.Fprint(w, "[]")
	})
	_, err := client.Issues(t.Context(), "a")
	assert.EqualError(t, err, "a list on GitHub has more than 100 pages")
}

func TestThingsThatHaveMoved(t *testing.T) {
	var opened []byte
	client := scripted(t, forge.Name{Owner: "team", Repo: "old-name"}, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/repos/team/old-name":
			http.Redirect(w, r, "/repositories/2", http.StatusMovedPermanently)
		case "/repositories/2":
			fmt.Fprint(w, `{"id":2,"name":"fork","full_name":"team/fork","owner":{"login":"team"}}`)
		case "/repos/team/project":
			fmt.Fprint(w, `{"id":1,"name":"project","owner":{"login":"team"},"parent":{"name":"first","owner":{"login":"ann"}}}`)
		case "/repos/team/project/issues/1":
			fmt.Fprint(w, `{"number":1,"repository_url":"/repos/team/other","html_url":"/team/other/issues/1"}`)
		case "/repos/team/project/pulls":
			if r.Method == http.MethodGet {
				fmt.Fprint(w, `[{"number":1,"head":{"ref":"work","repo":{"id":1}}},{"number":2,"head":{"ref":"work","repo":{"id":2}}}]`)
				return
			}
			opened, _ = io.ReadAll(r.Body)
			fmt.Fprint(w, `{"number":2}`)
		}
	})

	_, err := client.OpenPull(t.Context(), forge.NewPull{Branch: "work"})
	require.NoError(t, err)
	assert.Contains(t, string(opened), `"head":"team:work","head_repo":"team/fork"`)
	found, err := client.FindPull(t.Context(), "work")
	require.NoError(t, err)
	assert.Equal(t, 2, found.Number)

	repository, err := client.Repository(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "ann/first", repository.Parent.String())
	_, err = client.Issue(t.Context(), 1)
	assert.EqualError(t, err, `team/project#1 has moved to "/team/other/issues/1"`)
}
