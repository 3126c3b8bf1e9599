package diffview

import (
	"bytes"
	"fmt"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/git-deckent/git-deckent/internal/badbytes"
)

// File is one file's patch, for a front end that draws it itself.
type File struct {
	Binary bool   `json:"binary"`
	Hunks  []Hunk `json:"hunks"`
}

// Hunk is a run of changes with the lines around them.
type Hunk struct {
	Header   string `json:"header"`
	OldStart int    `json:"oldStart"`
	NewStart int    `json:"newStart"`
	Lines    []Line `json:"lines"`
}

// Line is a line of a hunk, with its number on each side that has it.
type Line struct {
	// Kind is "context", "added" or "removed".
	Kind      string `json:"kind"`
	Old       int    `json:"old,omitempty"`
	New       int    `json:"new,omitempty"`
	Text      string `json:"text"`
	NoNewline bool   `json:"noNewline,omitempty"`
	// Words are the changed parts of Text, in UTF-16 units as JavaScript counts.
	Words [][2]int `json:"words,omitempty"`
}

// Parse reads the first file of a patch. Bytes that are not UTF-8 are spelled out.
func Parse(patch []byte) File {
	file := File{Hunks: []Hunk{}}
	var first []byte
	var hunk *Hunk
	var before, after int
	for line := range bytes.Lines(patch) {
		line = []byte(badbytes.Spell(strings.TrimSuffix(string(line), "\n")))
		if bytes.HasPrefix(line, []byte("diff ")) {
			// A file that changed its type comes as a removal and an addition.
			if first != nil && !bytes.Equal(first, line) {
				break
			}
			first = line
			hunk = nil
			continue
		}
		switch {
		case bytes.HasPrefix(line, []byte("@@ ")):
			_, added, _ := bytes.Cut(line, []byte(" +"))
			_, _ = fmt.Sscanf(string(line), "@@ -%d", &before)
			_, _ = fmt.Sscanf(string(added), "%d", &after)
			file.Hunks = append(file.Hunks, Hunk{Header: string(line), OldStart: before, NewStart: after, Lines: []Line{}})
			hunk = &file.Hunks[len(file.Hunks)-1]
		case hunk == nil || len(line) == 0:
			file.Binary = file.Binary || bytes.HasPrefix(line, []byte("Binary files "))
		case line[0] == '-':
			hunk.Lines = append(hunk.Lines, Line{Kind: "removed", Old: before, Text: string(line[1:])})
			before++
		case line[0] == '+':
			hunk.Lines = append(hunk.Lines, Line{Kind: "added", New: after, Text: string(line[1:])})
			after++
		case line[0] == ' ':
			hunk.Lines = append(hunk.Lines, Line{Kind: "context", Old: before, New: after, Text: string(line[1:])})
			before++
			after++
		case len(hunk.Lines) > 0:
			hunk.Lines[len(hunk.Lines)-1].NoNewline = true
		}
	}
	deadline := time.Now().Add(highlightBudget)
	for _, hunk := range file.Hunks {
		markHunk(hunk.Lines, deadline)
	}
	return file
}

// markHunk finds the changed words in each block of removed and added lines.
func markHunk(lines []Line, deadline time.Time) {
	for len(lines) > 0 && time.Now().Before(deadline) {
		var block []change
		for _, side := range [][2]string{{"removed", "-"}, {"added", "+"}} {
			for len(block) < min(len(lines), maxBlock) && lines[len(block)].Kind == side[0] {
				block = append(block, change{line: []byte(side[1] + lines[len(block)].Text)})
			}
		}
		markWords(block, deadline)
		for i, changed := range block {
			line := &lines[i]
			for _, span := range changed.spans {
				line.Words = append(line.Words, [2]int{units(line.Text[:span.Start]), units(line.Text[:span.End])})
			}
		}
		lines = lines[max(len(block), 1):]
	}
}

func units(text string) (count int) {
	for _, r := range text {
		count += utf16.RuneLen(r)
	}
	return count
}
