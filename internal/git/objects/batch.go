package objects

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// Sizes returns the size in bytes of each blob, by its id.
func (s Store) Sizes(ctx context.Context, ids []string) (map[string]int64, error) {
	sizes := map[string]int64{}
	if len(ids) == 0 {
		return sizes, nil
	}
	lines, err := s.git("cat-file", "--batch-check").Input(gitcmd.JoinEnded(ids, "\n")).Lines(ctx)
	if err != nil {
		return nil, err
	}
	for _, line := range lines {
		id, size, err := parseHeader(line)
		if err != nil {
			return nil, err
		}
		sizes[id] = size
	}
	return sizes, nil
}

// Blobs returns the content of each blob, by its id. The caller has made sure of their sizes.
func (s Store) Blobs(ctx context.Context, ids []string) (map[string]string, error) {
	blobs := map[string]string{}
	if len(ids) == 0 {
		return blobs, nil
	}
	output, err := s.git("cat-file", "--batch").Input(gitcmd.JoinEnded(ids, "\n")).Output(ctx)
	if err != nil {
		return nil, err
	}
	for output != "" {
		header, rest, _ := strings.Cut(output, "\n")
		id, size, err := parseHeader(header)
		if err != nil || size >= int64(len(rest)) {
			return nil, fmt.Errorf("read the object after %q", header)
		}
		blobs[id] = rest[:size]
		output = rest[size+1:]
	}
	return blobs, nil
}

// parseHeader reads "ID TYPE SIZE".
func parseHeader(line string) (id string, size int64, err error) {
	fields := strings.Fields(line)
	if len(fields) != 3 {
		return "", 0, fmt.Errorf("read an object: %s", line)
	}
	size, err = strconv.ParseInt(fields[2], 10, 64)
	return fields[0], size, err
}

// WriteBlob stores the content as it is, and returns its id.
func (s Store) WriteBlob(ctx context.Context, content string) (string, error) {
	return s.git("hash-object", "-w", "--no-filters", "--stdin").Input(content).Line(ctx)
}
