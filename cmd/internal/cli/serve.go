package cli

import (
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"strconv"

	"github.com/pkg/browser"
	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/httpapi"
	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/web"
	"github.com/git-deckent/git-deckent/runner/project"
	"github.com/git-deckent/git-deckent/state"
)

func serveCommands() []command {
	port := func() cli.Flag {
		return &cli.IntFlag{Name: "port", Value: 3100, Usage: "listen on `PORT`; 0 picks a free one"}
	}
	return []command{{
		name: "web", group: groupWatch,
		summary: "supervise and review the tasks of all your projects in a browser",
		details: "The link holds the token that approvals need. Stopping the server disturbs no run.",
		example: "web --no-open",
		flags:   []cli.Flag{port(), boolFlag("no-open", "print the link, and open no browser")},
		run:     func(s *session) error { return s.serve(web.Files()) },
	}, {
		name: "serve", group: groupWatch,
		summary: "serve the HTTP API on 127.0.0.1",
		details: "DECKENT_API_TOKEN, or the setting api_token, guards every POST. /api/openapi.json lists the routes.",
		example: "serve --port 3100",
		flags:   []cli.Flag{port()},
		run:     func(s *session) error { return s.serve(nil) },
	}, {
		name: "project", group: groupWatch,
		summary: "keep the list of repositories that 'web' shows",
		example: "project add ~/code/shop",
		subcommands: []command{{
			name: "add", args: "[PATH]", most: 1,
			summary: "put a repository on the list",
			example: "project add ~/code/shop --name Shop",
			flags:   []cli.Flag{stringFlag("name", "call it `NAME`, and not after its folder")},
			run:     addProject,
		}, {
			name:    "list",
			summary: "list the projects",
			example: "project list --json",
			run:     listProjects,
		}, {
			name: "remove", args: "NAME|ID|PATH", least: 1, most: 1,
			summary: "take a project off the list, and leave its repository alone",
			example: "project remove shop",
			run: func(s *session) error {
				entry, err := project.Remove(s.args[0])
				if err != nil {
					return err
				}
				return s.result(entry, func() { s.say("%s is off the list; %s is untouched", entry.Name, entry.Path) })
			},
		}},
	}}
}

// serve runs the server until it is interrupted, with the dashboard if there are files.
func (s *session) serve(files fs.FS) error {
	port := s.flags.Int("port")
	if port < 0 || port > 65535 {
		return usage("--port must be from 0 to 65535")
	}
	options := httpapi.Options{Files: files, Opening: ops.Options{Notice: func(m state.Message) { s.note(m.Format, m.Args...) }}}
	options.Opening.Program, _ = os.Executable()
	options.User = ops.NewCaller(ops.Terminal, "", options.Opening)
	var err error
	options.Token, err = ops.ChooseToken(s.ctx, options.User)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return state.Refuse("%v", err).WithHint("choose another port with --port, or any free one with --port 0")
	}
	defer listener.Close()

	link := fmt.Sprintf("http://%s/", listener.Addr())
	if files != nil {
		link += "#token=" + url.QueryEscape(options.Token.Secret)
	} else if !options.Token.Always {
		s.note("the API server is running without authentication, and takes no approvals; set DECKENT_API_TOKEN or api_token to change that")
	}
	if err := s.result(struct {
		URL string `json:"url"`
	}{link}, func() { s.say("%s", link) }); err != nil {
		return err
	}
	s.progress("stop the server with Ctrl-C; tasks and sprints go on without it")
	if files != nil && !s.on("no-open") && s.interactive() {
		browser.Stdout = nil
		browser.Stderr = nil
		go func() { _ = browser.OpenURL(link) }() // the link is printed either way
	}
	return httpapi.Serve(s.ctx, listener, options)
}

func addProject(s *session) error {
	path := "."
	if len(s.args) > 0 {
		path = s.args[0]
	}
	entry, err := project.Add(s.ctx, s.flags.String("name"), path)
	if err != nil {
		return err
	}
	return s.result(entry, func() { s.say("%s is on the list, at %s", entry.Name, entry.Path) })
}

func listProjects(s *session) error {
	entries, err := project.List()
	if err != nil {
		return err
	}
	return s.result(entries, func() {
		if len(entries) == 0 {
			s.hint("there is no project on the list; add this one with 'git deckent project add'")
			return
		}
		var rows [][]string
		for _, entry := range entries {
			rows = append(rows, []string{s.text("%s", entry.ID), s.text("%s", entry.Name), s.text("%s", entry.Path)})
		}
		s.table([]string{"ID", "NAME", "PATH"}, 2, rows)
	})
}
