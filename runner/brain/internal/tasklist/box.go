package tasklist

import (
	"fmt"
	"strconv"
	"strings"
)

// Box is what the first line of a checkbox says.
type Box struct {
	Status Status
	Why    string
	// ID is spec-kit's T012, or Kiro's 2 or 2.1.
	ID       string
	Parallel bool
	// Text is all that follows the box. Title is that without the ID and the [P].
	Text, Title string
}

var (
	// Kiro puts a star after the box of an optional task.
	boxMark  = lazyPattern(`^\[( *|[ ]?[xX][ ]?|[^\pL\d\[\]]\x{FE0F}?)\](?:\\?\*(?:\s|$)|\s|$|([^(\[:]))`)
	boxID    = lazyPattern("^([*_`\\[]*)(?:([Tt]-?\\d{2,6}[a-zA-Z]?(?:\\.\\d{1,4})*)|(\\d{1,4}(?:\\.\\d{1,4})+)|(\\d{1,4})[.)])[.:]?([*_`\\]]*)[.:]?(?:\\s+\\p{Pd})?(?:\\s+|$)")
	parallel = lazyPattern("^((?:[*_`]*\\[[^\\]]{1,20}\\][*_`]*\\s*)*?)(?:\\[[Pp]\\]|\\*\\*\\[[Pp]\\]\\*\\*|`\\[[Pp]\\]`|\\(P\\))(?:\\s+|$|(\\[))")
	struck   = lazyPattern(`^~~[^~]+~~`)
)

// ReadBox reads a list item without its bullet. It reports whether that is a checkbox.
func ReadBox(text string) (box Box, found bool) {
	m := boxMark().FindStringSubmatch(text)
	if m == nil {
		return box, false
	}
	box.Text = strings.TrimSpace(m[2] + text[len(m[0]):])
	box.ID, box.Title = cutID(box.Text)
	if p := parallel().FindStringSubmatch(box.Title); p != nil {
		box.Parallel = true
		box.Title = strings.TrimSpace(p[1] + p[2] + box.Title[len(p[0]):])
	}
	if box.ID == "" && box.Parallel {
		box.ID, box.Title = cutID(box.Title)
	}
	switch mark := strings.Trim(m[1], " \ufe0f"); {
	case strings.ContainsAny(mark, "xX✓✔✅☑"):
		box.Status = Done
		box.Why = "ticked off"
	case strings.ContainsAny(mark, "-~") && box.ID != "" && !IsSpecKit(box.ID): // Kiro has begun or queued it, and the tasks below need it
	case mark != "":
		box.Status = OnHold
		box.Why = fmt.Sprintf("marked [%s] and not [ ]", mark)
	case struck().FindString(box.Title) == box.Title && box.Title != "":
		box.Status = Done
		box.Why = "struck through"
	}
	return box, true
}

func cutID(text string) (id, rest string) {
	m := boxID().FindStringSubmatch(text)
	if m == nil {
		return "", text
	}
	rest = text[len(m[0]):]
	if opening := strings.Trim(m[1], "["); opening != "" && strings.Trim(m[5], "]") == "" {
		rest = strings.Replace(rest, opening, "", 1) // the emphasis ends further on
	}
	return m[2] + m[3] + m[4], rest
}

// key is the same for each spelling of an ID: T012, t-12 and 12.
func key(id string) string {
	id = strings.ToLower(id)
	if digits := strings.TrimLeft(id, "t-#"); digits != "" && digits[0] >= '0' && digits[0] <= '9' {
		id = digits
	}
	for len(id) > 1 && id[0] == '0' && id[1] >= '0' && id[1] <= '9' {
		id = id[1:]
	}
	return id
}

// NumberOf returns the whole number that an ID stands for, or 0.
func NumberOf(id string) int {
	number, err := strconv.ParseUint(key(id), 10, 30)
	if err != nil {
		return 0
	}
	return int(number)
}

// IsSpecKit reports whether an ID has spec-kit's form, which no other text has by chance.
func IsSpecKit(id string) bool { return strings.HasPrefix(strings.ToUpper(id), "T") }

// IsPartOf reports whether an ID such as 2.1 lies below one such as 2.
func IsPartOf(id, parent string) bool {
	return parent != "" && strings.HasPrefix(key(id), key(parent)+".")
}
