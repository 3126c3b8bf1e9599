// Package debuglog sets up the default logger of log/slog, through which all code logs.
package debuglog

import (
	"fmt"
	"io"
	"log"
	"log/slog"
	"os"
	"regexp"
	"strings"
)

// Variable turns the debug lines on when it is set to "debug".
const Variable = "DECKENT_LOG"

// Setup directs the log to stderr, which for a detached process is its log file.
// Without [Variable], a detached process logs its warnings and errors, and any other nothing.
func Setup(stderr io.Writer, detached bool) error {
	handler, err := newHandler(stderr, os.Getenv(Variable), detached)
	if err != nil {
		return err
	}
	slog.SetDefault(slog.New(handler))
	// SetDefault has taken over package log, in which net/http reports a panic. That must still show.
	log.SetOutput(stderr)
	log.SetFlags(log.LstdFlags)
	return nil
}

func newHandler(out io.Writer, value string, detached bool) (slog.Handler, error) {
	options := &slog.HandlerOptions{Level: slog.LevelWarn, ReplaceAttr: maskURLs}
	switch {
	case strings.EqualFold(value, "debug"):
		options.Level = slog.LevelDebug
	case value != "":
		return nil, fmt.Errorf("%s is %q, but its only value is \"debug\"", Variable, value)
	case !detached:
		return slog.DiscardHandler, nil
	}
	return slog.NewTextHandler(out, options), nil
}

// maskURLs hides the parts of a URL that may hold a secret: its login and its query.
func maskURLs(_ []string, attr slog.Attr) slog.Attr {
	text := attr.Value.String()
	if !strings.Contains(text, "://") {
		return attr
	}
	// Few lines get this far, and compiling the pattern at start-up would slow every command.
	text = regexp.MustCompile(`://\S+`).ReplaceAllStringFunc(text, maskURL)
	return slog.String(attr.Key, text)
}

// maskURL takes a URL from its "://" on. It does not parse, since a mistyped URL has secrets too.
func maskURL(url string) string {
	query := strings.Index(url, "?")
	login := strings.LastIndex(url, "@")
	if query >= 0 && query < login {
		return "://***" // either a password with "?" or a query with "@"
	}
	if query >= 0 {
		url = url[:query] + "?***"
	}
	if login >= 0 {
		url = "://***" + url[login:]
	}
	return url
}
