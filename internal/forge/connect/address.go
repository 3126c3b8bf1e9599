package connect

import (
	"context"
	"net/url"
	"os/exec"
	"strings"

	"github.com/git-deckent/git-deckent/internal/forge"
)

// address is a remote's URL in its parts. It is empty for a URL that cannot be a forge's, such as a path.
type address struct {
	hostname string
	// site is the root of the forge's pages. For a remote that uses SSH, that is a guess.
	site *url.URL
	name forge.Name
	// overSSH is true if the remote's URL says nothing about HTTP.
	overSSH bool
}

// findAddress is parseAddress, for the host that an alias in the user's SSH configuration stands for.
func findAddress(ctx context.Context, remoteURL string) address {
	found := parseAddress(remoteURL)
	if found.overSSH && found.hostname != gitHubHost {
		found.hostname = usualName(behindAlias(ctx, found.hostname))
		found.site.Host = found.hostname
	}
	return found
}

func parseAddress(remoteURL string) address {
	// Git reads HOST:PATH as SSH, unless there is a slash before the colon.
	if host, path, found := strings.Cut(remoteURL, ":"); found && !strings.Contains(host, "/") && !strings.HasPrefix(path, "//") {
		remoteURL = "ssh://" + host + "/" + strings.TrimPrefix(path, "/")
	}
	parsed, err := url.Parse(remoteURL)
	if err != nil || parsed.Hostname() == "" {
		return address{}
	}
	folders := strings.Split(strings.TrimSuffix(strings.Trim(parsed.Path, "/"), ".git"), "/")
	if len(folders) < 2 {
		return address{}
	}
	owner := len(folders) - 2
	found := address{hostname: usualName(parsed.Hostname()), name: forge.Name{Owner: folders[owner], Repo: folders[owner+1]}}

	switch parsed.Scheme {
	case "http", "https":
		host := strings.ToLower(parsed.Host)
		if parsed.Scheme == "https" {
			host = strings.TrimSuffix(host, ":443")
		}
		// A Gitea may be served from a subfolder.
		found.site = &url.URL{Scheme: parsed.Scheme, Host: host, Path: "/"}
		found.site = found.site.JoinPath(append(folders[:owner:owner], "/")...)
	case "ssh", "git+ssh":
		found.overSSH = true
		found.site = &url.URL{Scheme: "https", Host: found.hostname, Path: "/"}
	default:
		return address{}
	}
	return found
}

func usualName(host string) string {
	host = strings.ToLower(host)
	if host == "ssh.github.com" || host == "www.github.com" {
		return gitHubHost
	}
	return host
}

// behindAlias asks ssh which host a name in its configuration stands for. People with two accounts use such names.
func behindAlias(ctx context.Context, host string) string {
	settings, _ := exec.CommandContext(ctx, "ssh", "-G", "--", host).Output() // without ssh there is no alias
	for line := range strings.Lines(string(settings)) {
		if name, found := strings.CutPrefix(line, "hostname "); found {
			return strings.TrimSpace(name)
		}
	}
	return host
}
