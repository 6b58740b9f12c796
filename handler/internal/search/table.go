package search

import (
	"slices"
	"strings"
)

// tableAt reports whether lines begin with a table: its separator and how many lines its header takes.
func tableAt(lines []line) (separator byte, headerLines int) {
	if len(lines) < 2 {
		return 0, 0
	}
	if rule := lines[1].text; strings.Contains(lines[0].text, "|") && strings.Contains(rule, "|") &&
		strings.Contains(rule, "-") && strings.Trim(rule, "|-: \t") == "" {
		return '|', 2
	}
	if len(lines) < 3 {
		return 0, 0
	}
	for _, separator := range []byte("\t|;,") {
		if isPastedTable(lines, separator) {
			return separator, 1
		}
	}
	return 0, 0
}

// isPastedTable tells CSV from sentences with commas: short names, then two rows that are just as wide.
func isPastedTable(lines []line, separator byte) bool {
	const longestName, mostWords = 80, 5
	if strings.IndexByte(lines[0].text, separator) < 0 || strings.IndexByte(lines[1].text, separator) < 0 ||
		listItem.MatchString(lines[0].text) || lines[0].isHeading() {
		return false
	}
	names := cells(lines[0].text, separator)
	if len(names) < 2 || names[0] == "" && separator == '\t' || strings.HasSuffix(lines[0].text, ".") ||
		slices.ContainsFunc(names, func(name string) bool { return len(name) > longestName || strings.Count(name, " ") >= mostWords }) {
		return false
	}
	return len(cells(lines[1].text, separator)) == len(names) && len(cells(lines[2].text, separator)) == len(names)
}

// rowLines returns how many lines the row at the start of lines takes: more than one if a quoted cell goes on.
func rowLines(lines []line, separator byte) int {
	const most = 20
	quotes := 0
	for n := 0; separator != '|' && n < min(len(lines), most); n++ {
		if quotes += strings.Count(lines[n].text, `"`); quotes%2 == 0 {
			return n + 1
		}
		if !strings.HasPrefix(lines[0].text, `"`) && !strings.Contains(lines[0].text, string(separator)+`"`) {
			break // An inch mark.
		}
	}
	return 1
}

// cells splits a row, and undoes Markdown's escapes or CSV's quotes.
func cells(row string, separator byte) []string {
	markdown := separator == '|'
	if markdown {
		row = strings.TrimPrefix(strings.TrimSpace(row), "|")
	}
	var all []string
	start, quoted := 0, false
	for i := 0; i < len(row); i++ {
		switch c := row[i]; {
		case markdown && c == '\\' && strings.HasPrefix(row[i+1:], "|"):
			i++
		case !markdown && c == '"':
			quoted = !quoted
		case c == separator && !quoted:
			all = append(all, row[start:i])
			start = i + 1
		}
	}
	if !markdown || start < len(row) {
		all = append(all, row[start:])
	}
	for i, cell := range all {
		if cell = strings.TrimSpace(cell); markdown {
			cell = strings.ReplaceAll(strings.ReplaceAll(cell, `\|`, "|"), "<br>", "\n")
		} else if len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' {
			cell = strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`)
		}
		all[i] = cell
	}
	return all
}
