package executor

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/runner/internal/executor/resident"
)

// answerTime is how long the script may be silent. Copying our binary in has no limit while it makes progress.
const answerTime = time.Minute

// startScript is the first thing that each connection runs, so that finding or installing the resident takes no
// call of its own. It says where it stands in lines that start with "deckent:". The host sends
// nothing but what such a line asks for, since head may read more than it is told to.
func startScript() string {
	return strings.NewReplacer("ROOT", engine.Root, "PROGRAM", resident.Program, "PROTOCOL", resident.Protocol()).Replace(`
say() { echo; echo "deckent: $*"; }
has() { command -v "$1" >/dev/null; }
fits() { [ "$("$1" internal resident protocol)" = PROTOCOL ]; }
if [ ! -x PROGRAM ]; then
	has git || { say lacks git; exit; }
	mkdir -p ROOT/bin ROOT/report || exit
	if own=$(command -v git-deckent) && fits "$own" 2>/dev/null; then
		ln -sf "$own" PROGRAM || exit
	else
		has head || { say lacks head; exit; }
		if has gzip; then form=gzip; else form=plain; fi
		say wants $form $(uname -s -m)
		read -r form size || exit
		new=PROGRAM.$$
		if [ "$form" = gzip ]; then head -c "$size" | gzip -d; else head -c "$size"; fi >$new || exit
		chmod +x $new && fits $new || { say fails; exit; }
		mv $new PROGRAM || exit
	fi
fi
export PATH="ROOT/bin:$PATH"
say ready
exec PROGRAM internal resident attach
`)
}

// install answers the script until the resident is about to attach.
func (c *Container) install(ctx context.Context, conn *connection) error {
	for copied := false; ; copied = true {
		words, err := conn.nextStep()
		switch {
		case err != nil:
			return err
		case words[0] == "ready":
			return nil
		case words[0] == "lacks" && len(words) == 2:
			return lacksProgram(c.Image(), words[1])
		case words[0] == "fails":
			return c.cannotCopy("does not run there (" + conn.explain(io.EOF).Error() + ")")
		case words[0] != "wants" || len(words) != 4 || copied:
			return fmt.Errorf("the container's shell answered %q", words)
		}
		if platform := platformOf(words[2], words[3]); platform != runtime.GOOS+"/"+runtime.GOARCH {
			return c.cannotCopy(fmt.Sprintf("is for %s/%s, while the container is %q", runtime.GOOS, runtime.GOARCH, platform))
		}
		if err := c.sendBinary(ctx, conn, words[1] == "gzip"); err != nil {
			return err
		}
	}
}

// nextStep returns the words of the script's next line. Other lines, such as a banner, are passed over.
func (c *connection) nextStep() ([]string, error) {
	silence := time.AfterFunc(answerTime, func() { _ = c.Close() })
	defer silence.Stop()
	for {
		line, err := c.output.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			if !silence.Stop() {
				return nil, fmt.Errorf("%s exec gave no answer in %s", c.name, answerTime)
			}
			return nil, c.explain(err)
		}
		if words := strings.Fields(string(line)); len(words) > 1 && words[0] == "deckent:" {
			return words[1:], nil
		}
	}
}

// platformOf turns what uname says into Go's words.
func platformOf(system, machine string) string {
	switch machine {
	case "x86_64":
		machine = "amd64"
	case "aarch64":
		machine = "arm64"
	case "i386", "i686":
		machine = "386"
	case "armv6l", "armv7l":
		machine = "arm"
	}
	return strings.ToLower(system) + "/" + machine
}

func (c *Container) cannotCopy(why string) *engine.Problem {
	return &engine.Problem{
		Cause:   engine.NoProgram,
		Message: fmt.Sprintf("the image %s has no git-deckent that fits this version, and this machine's %s", c.Image(), why),
		Hint: "add this version's binary for Linux to the image, as with 'COPY git-deckent /usr/local/bin/'; " +
			"take it from the release, or build it with 'CGO_ENABLED=0 GOOS=linux go build ./cmd/git-deckent'",
	}
}
