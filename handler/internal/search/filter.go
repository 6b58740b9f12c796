package search

import (
	"regexp"
	"slices"
	"strings"
)

// filter is column=value, both as keys.
type filter struct{ column, value string }

// lastWord takes the next filter's column off the end of a value.
var lastWord = regexp.MustCompile(`^(.*?)(?: and |[,;&] ?)([^,;&]+)$|^(.*) (\S+)$`)

// parseFilters reads "tier=1" or "tier=1, owner=Clinical Apps", and gives nil for anything else.
func parseFilters(text string) []filter {
	parts := strings.Split(text, "=")
	var filters []filter
	for column, i := parts[0], 1; i < len(parts); i++ {
		value, next := strings.TrimSpace(parts[i]), ""
		if i < len(parts)-1 {
			match := lastWord.FindStringSubmatch(value)
			if match == nil {
				return nil
			}
			value, next = match[1]+match[3], match[2]+match[4]
		}
		filters, column = append(filters, filter{nameKey(column), nameKey(value)}), next
	}
	return filters
}

// hasColumns reports whether there are filters, and a table with all their columns.
func (x *Index) hasColumns(filters []filter) bool {
	if len(filters) == 0 {
		return false
	}
	for _, columns := range x.columns {
		if !slices.ContainsFunc(filters, func(f filter) bool { return !slices.Contains(columns, f.column) }) {
			return true
		}
	}
	return false
}

// filtered returns the rows that pass every filter, in order.
func (x *Index) filtered(filters []filter) []int32 {
	var rows []int32
	for n, f := range filters {
		var passing []int32
		top, columns := int32(-1), []string(nil)
		for _, at := range x.names[f.value] {
			if header := x.passages[at.passage].header; header != top {
				top, columns = header, x.columns[header]
			}
			if at.column < 0 || int(at.column) >= len(columns) || columns[at.column] != f.column {
				continue
			}
			if _, passedOthers := slices.BinarySearch(rows, at.passage); n == 0 || passedOthers {
				passing = append(passing, at.passage)
			}
		}
		rows = passing
	}
	return rows
}
