package search

import (
	"regexp"
	"slices"
	"strings"

	"orgkb/handler/internal/knowledge"
)

// filter is all that a query says a column must be or, if negated, must not be.
type filter struct {
	column  string
	negated bool
	// values has each value that was looked up, and whether a row has it. rows has those rows.
	values map[string]bool
	rows   map[Hit]bool
}

// selection is a query such as "tier=1,2 owner!=Clinical Apps Payroll", read against the tables at hand.
type selection struct {
	indexes []*Index
	filters []*filter
	// words are what is neither a column nor a value.
	words []string
	notes []string
}

const notAFilter = "This was searched as words, not as a filter. " +
	"A filter is column=value or column!=value on the columns of one table, and only values of one column can be joined by or."

var (
	operator = regexp.MustCompile(`[!~^/ ]*[<>=][<>=!~ ]*`)
	// negates has the supported operators.
	negates = map[string]bool{"=": false, "==": false, "!=": true, "!==": true, "=!": true, "<>": true}
	// symbols are spelt out before folding, which would take the stroke of ≠ for an accent.
	symbols     = strings.NewReplacer("≠", "!=", "≥", ">=", "≤", "<=", "||", " or ")
	negations   = setOf("not except excluding without")
	conjunction = setOf("and or but with where")
)

// parseSelection returns nil unless a text with an operator is a filter that some table can answer.
func parseSelection(indexes []*Index, text string) *selection {
	operators, parts := operator.FindAllString(text, -1), operator.Split(text, -1)
	s, columns := &selection{indexes: indexes}, columnsOf(indexes)
	var last *filter
	for i, op := range operators {
		negated, supported := negates[strings.ReplaceAll(op, " ", "")]
		before, column, lead := cutColumn(parts[i], columns, min(i, 1))
		if !supported || column == "" || nameKey(parts[i+1]) == "" {
			return nil
		}
		next := s.filterOn(column, negated != slices.ContainsFunc(lead, func(word string) bool { return negations[word] }))
		switch {
		case last == nil:
			s.addWords(before)
		case slices.Contains(lead, "or") && next != last:
			return nil
		default:
			s.addValues(last, before)
		}
		last = next
	}
	if !slices.ContainsFunc(indexes, s.appliesTo) {
		return nil
	}
	s.addValues(last, parts[len(parts)-1])
	return s
}

func columnsOf(indexes []*Index) map[string]bool {
	all := map[string]bool{}
	for _, x := range indexes {
		for _, columns := range x.columns {
			for _, column := range columns {
				all[column] = true
			}
		}
	}
	return all
}

// cutColumn takes the longest column name off the end of a text, and the words such as "and not" that lead up to it.
// It leaves at least spare words, for the value of the filter before.
func cutColumn(text string, columns map[string]bool, spare int) (before, column string, lead []string) {
	words := wordsOf(tokenize(text))
	for n := max(spare, len(words)-maxNameTokens); n < len(words); n++ {
		if column = nameKey(text[words[n][0].start:]); !columns[column] {
			continue
		}
		if before = text[:words[n][0].start]; strings.HasSuffix(before, "!") || strings.HasSuffix(before, "-") {
			lead = append(lead, "not")
		}
		for n--; n >= spare && (conjunction[words[n].in(text)] || negations[words[n].in(text)]); n-- {
			before, lead = text[:words[n][0].start], append(lead, words[n].in(text))
		}
		return before, column, lead
	}
	return text, "", nil
}

func (s *selection) filterOn(column string, negated bool) *filter {
	if at := slices.IndexFunc(s.filters, func(f *filter) bool { return f.column == column && f.negated == negated }); at >= 0 {
		return s.filters[at]
	}
	f := &filter{column, negated, map[string]bool{}, map[Hit]bool{}}
	s.filters = append(s.filters, f)
	return f
}

func (s *selection) addWords(text string) {
	for _, w := range wordsOf(tokenize(text)) {
		if word := w.in(text); !isFiller(word) && !slices.Contains(s.words, word) {
			s.words = append(s.words, word)
		}
	}
}

func (s *selection) hasNegation() bool {
	return slices.ContainsFunc(s.filters, func(f *filter) bool { return f.negated })
}

func (s *selection) fits(columns []string) bool {
	return !slices.ContainsFunc(s.filters, func(f *filter) bool { return !slices.Contains(columns, f.column) })
}

// appliesTo reports whether an article has a table with all the filters' columns.
func (s *selection) appliesTo(x *Index) bool {
	for _, columns := range x.columns {
		if s.fits(columns) {
			return true
		}
	}
	return false
}

// rows returns for each article the rows that pass every filter and, if any of them do, have the other words.
func (s *selection) rows() (rows [][]int32, note string) {
	var passing, withWords [][]int32
	passes, hasWords := false, false
	for n, x := range s.indexes {
		found := s.passing(n)
		kept := slices.Clone(found)
		for _, word := range x.beyondTitle(s.words) {
			kept = x.keepWithWord(kept, word)
		}
		passing, withWords = append(passing, found), append(withWords, kept)
		passes, hasWords = passes || len(found) > 0, hasWords || len(kept) > 0
	}
	switch words := knowledge.Quote(strings.Join(s.words, " ")); {
	case len(s.words) == 0 || !passes:
	case hasWords:
		passing, s.notes = withWords, append(s.notes, "The rows pass the filter and also have "+words+".")
	default:
		s.notes = append(s.notes, "No row that passes the filter has "+words+", so that is ignored.")
	}
	return passing, strings.Join(s.notes, " ")
}

func (s *selection) passing(article int) (rows []int32) {
	x, fits := s.indexes[article], false
	for n, p := range x.passages {
		hit := Hit{article, int32(n)}
		if p.kind == header {
			fits = s.fits(x.columns[hit.Passage])
		} else if p.kind == row && fits && !slices.ContainsFunc(s.filters, func(f *filter) bool { return f.rows[hit] == f.negated }) {
			rows = append(rows, hit.Passage)
		}
	}
	return rows
}
