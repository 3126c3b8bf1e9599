package cli

import (
	"strings"
	"testing"

	"github.com/git-deckent/git-deckent/testdata/frozen"
)

func TestFrozenCommands(t *testing.T) {
	var lines []string
	list := func(path string, flags []flagDoc) {
		for _, doc := range flags {
			for _, name := range doc.names {
				if doc.value != "" {
					name += " VALUE"
				}
				lines = append(lines, path+" "+name)
			}
		}
	}
	list("(no command)", describeFlags(rootFlags()))
	list("(every command)", describeFlags(commonFlags()))
	for _, topic := range topics("", commands()) {
		for _, name := range append([]string{topic.name}, topic.aliases...) {
			lines = append(lines, strings.TrimSuffix(topic.path, topic.name)+name)
		}
		list(topic.path, describeFlags(topic.flags))
	}
	frozen.Hold(t, "commands", lines)
}
