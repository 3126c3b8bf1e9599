package testforge

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"code.gitea.io/sdk/gitea"
)

// Owner owns the organisation that has Gitea's repositories, and administers the server.
const Owner = "owner"

const (
	organisation = "team"
	password     = "not-a-secret"
)

// giteaProgram is where .ci/install puts Gitea. It is noted before any test changes HOME.
var giteaProgram = filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache")),
	"git-deckent-ci", "gitea", "bin", "gitea")

// giteaSettings takes the port. The server stays offline, and hashes passwords cheaply.
// Its pages are short, so that a few comments are enough to need a second one.
const giteaSettings = `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[1]d
ROOT_URL = http://127.0.0.1:%[1]d/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$1$32
[oauth2]
ENABLED = false
[repository]
SCRIPT_TYPE = sh
[api]
MAX_RESPONSE_ITEMS = 3
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`

// keeper runs Gitea until its own input ends, as that does when this process ends in any way.
const keeper = `trap '' INT TERM HUP
"$0" web --work-path "$1" --config "$1/app.ini" &
read -r _
kill -KILL $!
wait
rm -rf "$1" || { sleep 2; rm -rf "$1"; }`

// giteaServer is the one Gitea of this process.
type giteaServer struct {
	url    string
	tokens map[string]string
	// lifeline is the keeper's input.
	lifeline io.Closer
	// writers is the team through which Colleague may write.
	writers int64
}

var sharedGitea = sync.OnceValues(func() (*giteaServer, error) {
	dir, err := os.MkdirTemp("", "deckent-gitea-")
	if err != nil {
		return nil, err
	}
	server := &giteaServer{tokens: map[string]string{}}
	if err := server.start(dir); err != nil {
		log, _ := os.ReadFile(filepath.Join(dir, "output"))
		return nil, fmt.Errorf("start Gitea: %w\n%s", err, log)
	}
	return server, server.populate()
})

func (s *giteaServer) start(dir string) error {
	port, err := freePort()
	if err != nil {
		return err
	}
	s.url = fmt.Sprintf("http://127.0.0.1:%d", port)
	if err := os.WriteFile(filepath.Join(dir, "app.ini"), fmt.Appendf(nil, giteaSettings, port), 0o600); err != nil {
		return err
	}
	output, err := os.Create(filepath.Join(dir, "output"))
	if err != nil {
		return err
	}
	defer output.Close()

	cmd := exec.Command("sh", "-c", keeper, giteaProgram, dir)
	cmd.Dir = dir
	// Each push starts Gitea three more times, as git's hooks, and those spend less time on garbage this way.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "USER=gitea", "GOGC=400"}
	cmd.Stdout = output
	cmd.Stderr = output
	s.lifeline, err = cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	return retry(func() error {
		_, _, err := s.client().ServerVersion()
		return err
	})
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

// populate makes the people and their organisation.
func (s *giteaServer) populate() error {
	// The first to sign up becomes the administrator.
	for _, login := range []string{Owner, Developer, Colleague, Stranger} {
		if err := s.signUp(login); err != nil {
			return fmt.Errorf("sign up %s: %w", login, err)
		}
	}
	owner := s.As(Owner)
	if _, _, err := owner.CreateOrg(gitea.CreateOrgOption{Name: organisation}); err != nil {
		return err
	}
	team, _, err := owner.CreateTeam(organisation, gitea.CreateTeamOption{
		Name: "writers", Permission: gitea.AccessModeWrite,
		Units: []gitea.RepoUnitType{gitea.RepoUnitCode, gitea.RepoUnitIssues, gitea.RepoUnitPulls, gitea.RepoUnitActions},
	})
	if err != nil {
		return err
	}
	s.writers = team.ID
	_, err = owner.AddTeamMember(team.ID, Colleague)
	return err
}

func (s *giteaServer) signUp(login string) error {
	form := url.Values{"user_name": {login}, "email": {login + "@example.invalid"}, "password": {password}, "retype": {password}}
	response, err := http.PostForm(s.url+"/user/sign_up", form)
	if err != nil {
		return err
	}
	response.Body.Close()

	// The manual asks no more of a user's token, but these people also write issues and comments.
	scopes := []gitea.AccessTokenScope{"write:repository", "write:issue", "read:organization"}
	if login == Owner {
		scopes = []gitea.AccessTokenScope{gitea.AccessTokenScopeAll}
	}
	token, _, err := s.client(gitea.SetBasicAuth(login, password)).CreateAccessToken(gitea.CreateAccessTokenOption{Name: "tests", Scopes: scopes})
	if err != nil {
		return err
	}
	s.tokens[login] = token.Token
	return nil
}

// As returns a client that acts as the person.
func (s *giteaServer) As(login string) *gitea.Client {
	return s.client(gitea.SetToken(s.tokens[login]))
}

func (s *giteaServer) client(options ...gitea.ClientOption) *gitea.Client {
	// Only the question for the version could fail.
	client, _ := gitea.NewClient(s.url, append(options, gitea.SetGiteaVersion(""))...)
	return client
}

// errFinal marks an error that waiting will not cure.
var errFinal = errors.New("refused")

// retry repeats a step until it works, since Gitea does much of its work in the background.
func retry(step func() error) error {
	deadline := time.Now().Add(3 * time.Minute)
	for {
		err := step()
		if err == nil || errors.Is(err, errFinal) || time.Now().After(deadline) {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}
