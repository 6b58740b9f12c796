package search

import (
	"fmt"
	"regexp"
	"slices"

	"orgkb/handler/internal/knowledge"
)

var betweenValues = regexp.MustCompile(`[,;|&]| (?:and|or) `)

// addValues reads what follows an operator: one value or a list of them, and then perhaps other words.
func (s *selection) addValues(f *filter, text string) {
	if s.lookUp(f, text) {
		return
	}
	for n, item := range betweenValues.Split(text, -1) {
		words := wordsOf(tokenize(item))
		length := min(len(words), maxNameTokens)
		for length > 0 && !s.lookUp(f, slices.Concat(words[:length]...).in(item)) {
			length--
		}
		switch {
		case length == 0 && n == 0:
			s.addNote("No %s is %s.", f.column, item)
		case length < len(words):
			s.addWords(item[words[length][0].start:])
		}
	}
}

// lookUp gives a filter the rows whose cell is the value or, if there are none, takes it in. It reports whether there are any.
func (s *selection) lookUp(f *filter, text string) bool {
	value := bare(text)
	if found, known := f.values[value]; known || value == "" {
		return found
	}
	add := func(cellsIn func(x *Index) []posting) bool {
		for n, x := range s.indexes {
			for _, at := range cellsIn(x) {
				if x.columnAt(at) == f.column {
					f.rows[Hit{n, at.passage}], f.values[value] = true, true
				}
			}
		}
		return f.values[value]
	}
	f.values[value] = false
	if !add(func(x *Index) []posting { return x.names[nameKey(value)] }) && add(func(x *Index) []posting { return x.cellsTakingIn(value) }) {
		s.addNote("No %s is exactly %s, so cells count that have it in part or in a range.", f.column, value)
	}
	return f.values[value]
}

// addNote says little, since a list of values can be long.
func (s *selection) addNote(format, column, value string) {
	const most = 5
	if len(s.notes) < most {
		s.notes = append(s.notes, fmt.Sprintf(format, column, knowledge.Quote(bare(value))))
	}
}

// bare returns a text from its first word to its last.
func bare(text string) string {
	if tokens := tokenize(text); len(tokens) > 0 {
		return word(tokens).in(text)
	}
	return ""
}

// cellsTakingIn returns the cells that have a value as whole words, or within a range or pattern.
func (x *Index) cellsTakingIn(value string) []posting {
	found := x.coveringCells(value)
	passages, _ := x.containing(value)
	for _, i := range passages {
		if x.passages[i].kind != row {
			continue
		}
		for column, cell := range x.cellsOf(i) {
			if hasWord([]byte(fold(cell)), []byte(value), true) {
				found = append(found, posting{i, int32(column)})
			}
		}
	}
	return found
}
