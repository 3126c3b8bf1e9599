package cli

import (
	"context"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"strconv"

	"github.com/pkg/browser"
	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/httpapi"
	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

func serveCommand() command {
	return command{
		name: "serve", group: groupWatch,
		summary: "serve the HTTP API on 127.0.0.1",
		details: "DECKENT_API_TOKEN, or the setting api_token, guards every POST. /api/openapi.json lists the routes.",
		example: "serve --port 3100",
		flags:   []cli.Flag{portFlag()},
		run: func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
			return serve(ctx, c, in, out, nil)
		},
	}
}

func portFlag() cli.Flag {
	return &cli.IntFlag{Name: "port", Value: 3100, Usage: "listen on `PORT`; 0 picks a free one"}
}

// serve runs the server until it is interrupted, with the dashboard if there are files.
func serve(ctx context.Context, c *ops.Caller, in *input, out *printer, files fs.FS) error {
	port := in.flags.Int("port")
	if port < 0 || port > 65535 {
		return usage("--port must be from 0 to 65535")
	}
	token, err := ops.ChooseToken(ctx, c)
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
		link += "#token=" + url.QueryEscape(token.Secret)
	} else if !token.Always {
		out.note("the API server is running without authentication, and takes no approvals; set DECKENT_API_TOKEN or api_token to change that")
	}
	if err := out.result(struct {
		URL string `json:"url"`
	}{link}, func() { out.say("%s", link) }); err != nil {
		return err
	}
	out.progress("stop the server with Ctrl-C; tasks and sprints go on without it")
	if files != nil && !in.on("no-open") && in.user.isThere() {
		browser.Stdout = nil
		browser.Stderr = nil
		go func() { _ = browser.OpenURL(link) }() // the link is printed either way
	}
	return httpapi.Serve(ctx, listener, httpapi.Options{Files: files, Opening: callerOptions(out), User: c, Token: token})
}
