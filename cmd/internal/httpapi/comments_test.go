package httpapi

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// tourComments shows that comments name what was shown.
func tourComments(t *testing.T, s *site) {
	s.start("serve")
	task, _ := s.run()
	worktree := s.At(s.await(task, "state", "REVIEW").at("path"))
	worktree.Write("notes.txt", "shown\n")
	tree := s.get(task + "/review").at("tree")
	worktree.Write("notes.txt", "later\n")

	comment := func(status int, ends string) answer {
		return s.want(status, "POST "+task+"/comments", `{"path":"notes.txt","line":1,"text":"Why?",`+ends+`}`)
	}
	comment(400, `"tree":"--output=x"`)
	comment(400, fmt.Sprintf(`"base":%q`, tree))
	comment(404, fmt.Sprintf(`"tree":%q`, strings.Repeat("1", 40)))
	assert.Equal(t, "> 1 | shown", comment(201, fmt.Sprintf(`"tree":%q`, tree)).at("excerpt"))

	send := "POST " + task + "/comments/send"
	for _, body := range []string{`{}`, `{"comments":[2]}`, `{"comments":[1,1]}`} {
		s.want(409, send, body)
	}
	s.want(400, send, `{"comments":[1],"tree":"HEAD"}`)
	s.want(200, send, fmt.Sprintf(`{"comments":[1],"tree":%q}`, tree))
	s.await(task, "state", "REVIEW")
	assert.Equal(t, "false", s.get(task+"/review?since=last").at("sinceLast"), "the work had changed, so sending was no look")
}
