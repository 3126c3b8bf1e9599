package cli

import (
	"os"
	"runtime"

	"github.com/git-deckent/git-deckent/cmd/internal/demo"
)

// version is set by the linker in a packaged build.
var version = "0.1.0"

func versionCommand() command {
	return command{
		name: "version", group: groupProject,
		summary: "print the version",
		example: "version",
		run: func(s *session) error {
			return s.result(struct {
				Version  string `json:"version"`
				Platform string `json:"platform"`
			}{version, runtime.GOOS + "/" + runtime.GOARCH}, func() { s.say("git-deckent %s", version) })
		},
	}
}

func demoCommand() command {
	return command{
		name: "demo", group: groupProject,
		summary: "watch a small sprint in a throwaway repository, with no agent, key or network",
		example: "demo",
		run: func(s *session) error {
			program, err := os.Executable()
			if err != nil {
				return err
			}
			return demo.Run(s.ctx, program, s.stdout, s.palette())
		},
	}
}
