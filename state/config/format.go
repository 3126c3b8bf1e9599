package config

import (
	"strings"
	"unicode/utf8"
)

// lineWidth is Prettier's default.
const lineWidth = 80

// formatJSON lays a settings file out as Prettier does, since many projects check all their files with it.
func formatJSON(doc table) ([]byte, error) {
	text := formatValue("", "", doc, "")
	if len(text) > int(maxFileSize) {
		return nil, maxFileSize
	}
	return []byte(text), nil
}

// formatValue returns the lines of a value, with the label before it and the comma after it. Either may be empty.
func formatValue(margin, label string, value any, comma string) string {
	switch value := value.(type) {
	case table:
		if len(value) == 0 {
			break
		}
		var members strings.Builder
		for i, m := range value {
			members.WriteString(formatValue(margin+"  ", toJSON(m.name)+": ", m.value, commaAfter(i, len(value))))
		}
		return margin + label + "{\n" + members.String() + margin + "}" + comma + "\n"
	case []string:
		return formatList(margin, label, value, comma)
	case []any:
		return formatList(margin, label, value, comma)
	}
	return margin + label + toJSON(value) + comma + "\n"
}

// formatList uses one line if the list fits, and else one for each item.
func formatList[T any](margin, label string, items []T, comma string) string {
	var short []string
	var long strings.Builder
	for i, item := range items {
		lines := formatValue(margin+"  ", "", item, commaAfter(i, len(items)))
		short = append(short, strings.TrimSpace(lines))
		long.WriteString(lines)
	}
	line := margin + label + "[" + strings.Join(short, " ") + "]" + comma
	fits := !strings.Contains(line, "\n") && utf8.RuneCountInString(line) <= lineWidth
	if fits || len(items) == 0 {
		return line + "\n"
	}
	return margin + label + "[\n" + long.String() + margin + "]" + comma + "\n"
}

func commaAfter(i, count int) string {
	if i == count-1 {
		return ""
	}
	return ","
}
