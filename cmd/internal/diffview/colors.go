package diffview

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	reset   = "\x1b[m"
	reverse = "\x1b[7m"
)

// Colors holds the escape sequence that starts each part of a diff; "" leaves it plain.
type Colors struct {
	Meta, Frag, Func, Old, New, Context string
	// Whitespace marks blanks at the end of an added line.
	Whitespace string
}

// DefaultColors returns git's own defaults.
func DefaultColors() Colors {
	return Colors{Meta: "\x1b[1m", Frag: "\x1b[36m", Old: "\x1b[31m", New: "\x1b[32m", Whitespace: "\x1b[41m"}
}

// ColorsFrom lays the user's color.diff.<slot> settings over the defaults.
// get returns "" for a slot that is unset. An invalid value counts as unset.
func ColorsFrom(get func(slot string) string) *Colors {
	c := DefaultColors()
	set := func(field *string, value string) {
		if sequence, ok := parseColor(value); ok {
			*field = sequence
		}
	}
	set(&c.Meta, get("meta"))
	set(&c.Frag, get("frag"))
	set(&c.Func, get("func"))
	set(&c.Old, get("old"))
	set(&c.New, get("new"))
	set(&c.Context, cmp.Or(get("context"), get("plain")))
	set(&c.Whitespace, get("whitespace"))
	return &c
}

// parseColor reads attributes and up to two colours: the foreground, then the background.
func parseColor(value string) (sequence string, ok bool) {
	const foreground, background = 30, 40
	words := strings.Fields(strings.ToLower(value))
	var attributes, colors []string
	base := foreground
	for _, word := range words {
		if word == "reset" {
			attributes = slices.Insert(attributes, 0, "0")
		} else if code, ok := attributeCode(word); ok {
			attributes = append(attributes, code)
		} else if code, ok := colorCode(word, base); ok && base <= background {
			base += background - foreground
			if code != "" {
				colors = append(colors, code)
			}
		} else {
			return "", false
		}
	}
	if codes := slices.Concat(attributes, colors); len(codes) > 0 {
		sequence = "\x1b[" + strings.Join(codes, ";") + "m"
	}
	return sequence, len(words) > 0
}

func attributeCode(word string) (string, bool) {
	name, off := strings.CutPrefix(word, "no")
	if off {
		name = strings.TrimPrefix(name, "-")
	}
	code, ok := map[string]int{"bold": 1, "dim": 2, "italic": 3, "ul": 4, "blink": 5, "reverse": 7, "strike": 9}[name]
	if off {
		code = 20 + max(code, 2) // one code ends both bold and dim
	}
	return strconv.Itoa(code), ok
}

func colorCode(word string, base int) (string, bool) {
	const extended, standard, bright = 8, 9, 60 // offsets from base
	names := []string{"black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"}
	name, isBright := strings.CutPrefix(word, "bright")
	n := slices.Index(names, name)
	switch {
	case word == "normal" || word == "-1":
		return "", true
	case word == "default":
		return strconv.Itoa(base + standard), true
	case word[0] == '#':
		rgb, ok := rgbCode(word[1:])
		return fmt.Sprintf("%d;2;%s", base+extended, rgb), ok
	case n >= 0 && isBright:
		n += len(names)
	case n < 0:
		number, err := strconv.ParseUint(word, 10, 8)
		if err != nil {
			return "", false
		}
		n = int(number)
	}
	switch {
	case n < len(names):
		return strconv.Itoa(base + n), true
	case n < 2*len(names):
		return strconv.Itoa(base + bright + n - len(names)), true
	default:
		return fmt.Sprintf("%d;5;%d", base+extended, n), true
	}
}

func rgbCode(hex string) (string, bool) {
	if len(hex) == 3 {
		hex = string([]byte{hex[0], hex[0], hex[1], hex[1], hex[2], hex[2]})
	}
	n, err := strconv.ParseUint(hex, 16, 24)
	return fmt.Sprintf("%d;%d;%d", n>>16, n>>8&0xff, n&0xff), err == nil && len(hex) == 6
}
