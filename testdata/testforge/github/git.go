package github

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// repository is the base repository, or a fork.
type repository struct {
	stamp
	dir string
}

func (r *repository) path() string { return r.author + "/" + project }

// tip is where a branch stands. It is empty if there is none.
func (r *repository) tip(branch string) string {
	commit, _ := git(r.dir, "rev-parse", "--verify", "--quiet", "refs/heads/"+branch)
	return commit
}

func (r *repository) contains(commit, ancestor string) bool {
	_, err := git(r.dir, "merge-base", "--is-ancestor", ancestor, commit)
	return err == nil
}

func (s *Site) addRepository(owner string) *repository {
	added := &repository{stamp: s.stamp(owner), dir: filepath.Join(s.dir, owner, project+".git")}
	s.repositories[owner] = added
	return added
}

// Fork makes the person's fork.
func (s *Site) Fork(login string) (string, error) {
	defer s.lock()()
	fork := s.addRepository(login)
	_, err := git(s.dir, "clone", "--bare", "--template=", s.base.dir, fork.dir)
	return fork.path(), err
}

// Protect refuses pushes to the base repository's branches that match.
func (s *Site) Protect(pattern string) error {
	defer s.lock()()
	s.protected = append(s.protected, pattern)
	return nil
}

// updateHook refuses in GitHub's words.
const updateHook = `#!/bin/sh
set -f
for pattern in $PROTECTED; do
	case $1 in refs/heads/$pattern)
		echo "error: GH006: Protected branch update failed for $1."
		echo "error: Changes must be made through a pull request."
		exit 1
	esac
done
`

// postReceiveHook prints GitHub's link for a new branch.
const postReceiveHook = `#!/bin/sh
while read -r old new ref; do
	branch=${ref#refs/heads/}
	case $old in *[!0]*) continue; esac
	case $branch in main | refs/*) continue; esac
	printf "\nCreate a pull request for '%s' on GitHub by visiting:\n     %s\n\n" "$branch" "$PAGE/pull/new/$branch"
done
`

func (s *Site) writeHooks() error {
	hooks := filepath.Join(s.dir, "hooks")
	if err := os.MkdirAll(hooks, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(hooks, "update"), []byte(updateHook), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(hooks, "post-receive"), []byte(postReceiveHook), 0o700)
}

// serveGit lets anyone fetch, and those with access push.
func (s *Site) serveGit(w http.ResponseWriter, r *http.Request) {
	parts := strings.SplitN(r.URL.Path, "/", 4)
	if len(parts) < 4 || s.repositories[parts[1]] == nil || strings.TrimSuffix(parts[2], ".git") != project {
		http.NotFound(w, r)
		return
	}
	repo := s.repositories[parts[1]]
	isPush := parts[3] == "git-receive-pack"
	wantsToPush := isPush || r.URL.Query().Get("service") == "git-receive-pack"

	_, password, hasLogin := r.BasicAuth()
	login := s.loginOf(password)
	if login == "" && (hasLogin || wantsToPush) {
		w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
		http.Error(w, "Invalid username or token.", http.StatusUnauthorized)
		return
	}
	// Maintainers may push to a fork too, as most pull requests allow.
	if wantsToPush && !canWrite(login) && login != repo.author {
		http.Error(w, fmt.Sprintf("Permission to %s.git denied to %s.", repo.path(), login), http.StatusForbidden)
		return
	}

	r.URL.Path = "/" + repo.path() + ".git/" + parts[3]
	s.runBackend(w, r, repo, login)
	if isPush {
		if err := s.followBranches(); err != nil {
			s.problem(r, err)
		}
	}
}

func (s *Site) runBackend(w http.ResponseWriter, r *http.Request, repo *repository, login string) {
	program, err := exec.LookPath("git")
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	// Git sends a large pack in chunks, which CGI cannot take.
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client has gone
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	r.ContentLength = int64(len(body))
	r.TransferEncoding = nil

	env := append(gitEnvironment(),
		"GIT_PROJECT_ROOT="+s.dir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER="+login, "PAGE=http://"+r.Host+"/"+repo.path())
	if repo == s.base {
		env = append(env, "PROTECTED="+strings.Join(s.protected, " "))
	}
	backend := cgi.Handler{Path: program, Dir: s.dir, Env: env, Stderr: io.Discard, Args: []string{
		"-c", "core.hooksPath=" + filepath.Join(s.dir, "hooks"),
		"-c", "receive.hideRefs=refs/pull",
		"-c", "receive.autogc=false",
		"-c", "uploadpack.allowAnySHA1InWant=true",
		"http-backend",
	}}
	backend.ServeHTTP(w, r)
}

// gitEnvironment has nothing of the test's own settings.
func gitEnvironment() []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_AUTHOR_NAME=GitHub", "GIT_AUTHOR_EMAIL=noreply@example.com",
		"GIT_COMMITTER_NAME=GitHub", "GIT_COMMITTER_EMAIL=noreply@example.com",
	}
}

func git(dir string, args ...string) (string, error) {
	var complaint bytes.Buffer
	command := exec.Command("git", append([]string{"-c", "maintenance.auto=false"}, args...)...)
	command.Dir = dir
	command.Env = gitEnvironment()
	command.Stderr = &complaint
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s%s", strings.Join(args, " "), err, output, &complaint)
	}
	return strings.TrimSuffix(string(output), "\n"), nil
}
