//go:build unix

package main

import (
	"fmt"
	"slices"
	"strings"
)

// editFunctions are the edits that anyone can make. $1 is a file's name up to
// the dot, which a rename keeps. An edit of a file that is gone does nothing.
const editFunctions = `gone() { for file in "$1".*; do [ -f "$file" ] && return 1; done; return 0; }
rewrite() { gone "$1" || { text=$(awk "$2" "$file"); echo "$text" >"$file"; }; }
change() { rewrite "$1" "/^$1 line $2:/ { \$0 = \"$1 line $2: $3\" } 1"; }
insert() { rewrite "$1" "1; /^$1 line $2:/ { print \"$1 after $2: $3\" }"; }
drop() { rewrite "$1" "!/^$1 line $2:/"; }
rename() { gone "$1" || [ "$file" = "$1.$2" ] || mv "$file" "$1.$2"; }
delete() { rm -f "$1".*; }
paint() { gone picture || printf '\000%s\n' "$1" >"$file"; }
fresh() { delete "$1"; for n in 1 2 3 4 5 6 7 8 9 10 11 12; do echo "$1 line $n: old"; done >"$1.first"; [ "$1" != picture ] || paint old; }
commit() { git add -A; git commit -q --allow-empty -m "$1"; }
give_up() { git reset -q --hard; }
`

// drawEdit picks from few lines and words, so that edits often meet.
func (h *history) drawEdit() string {
	if len(h.edits) > 0 && h.chance(20) {
		return oneOf(h, h.edits...)
	}
	file := oneOf(h, "a", "a", "a", "b", "b", "new")
	line := oneOf(h, 2, 3, 5, 8, 11)
	word := oneOf(h, "red", "green", "blue")
	var edit string
	switch roll := h.random.IntN(100); {
	case roll < 10:
		edit = "paint " + word
	case file == "new" && (roll < 50 || !slices.Contains(h.edits, "fresh new")):
		edit = "fresh new"
	case roll < 65:
		edit = fmt.Sprintf("change %s %d %s", file, line, word)
	case roll < 77:
		edit = fmt.Sprintf("insert %s %d %s", file, line, word)
	case roll < 85:
		edit = fmt.Sprintf("drop %s %d", file, line)
	case roll < 95:
		edit = fmt.Sprintf("rename %s %s", file, oneOf(h, "second", "third"))
	default:
		edit = "delete " + file
	}
	h.edits = append(h.edits, edit)
	return edit
}

// takeBack returns an edit that undoes the given one.
func takeBack(edit string) string {
	switch words := strings.Fields(edit); {
	case words[0] == "change":
		return fmt.Sprintf("change %s %s old", words[1], words[2])
	case words[0] == "paint":
		return "paint old"
	case words[0] == "rename":
		return fmt.Sprintf("rename %s first", words[1])
	case words[1] == "new":
		return "delete new"
	default:
		return "fresh " + words[1]
	}
}

// drawFollowUp returns an edit that bears on one that the task has made.
func (h *history) drawFollowUp(task *taskRecord) string {
	edit := oneOf(h, task.edits...)
	words := strings.Fields(edit)
	switch {
	case words[0] == "change" && h.chance(40):
		return fmt.Sprintf("change %s %s %s", words[1], words[2], oneOf(h, "black", "white"))
	case h.chance(30):
		return edit
	default:
		return takeBack(edit)
	}
}
