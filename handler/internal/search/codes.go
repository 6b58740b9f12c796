package search

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// code is an identifier such as cc-1042: letters, which may be none, and a number.
type code struct {
	prefix string
	number uint64
	digits int
}

func parseCode(text string) (code, bool) {
	prefix := strings.TrimRight(text, "0123456789")
	number, err := strconv.ParseUint(text[len(prefix):], 10, 64)
	return code{strings.TrimRight(prefix, joiners+" "), number, len(text) - len(prefix)}, err == nil && !strings.ContainsAny(prefix, "0123456789")
}

// codeRange is "CC-1000 through CC-1099", "CC-1000–1099" or "CC-2000+".
type codeRange struct {
	low  code
	high uint64
	at   posting
}

var (
	openEnd   = regexp.MustCompile(`^(?:\+| (?:(?:and|or) (?:above|up|higher|over)|onwards?)\b)`)
	closedEnd = regexp.MustCompile("^[`*]*(?: ?(?:-|~|\\.\\.\\.?) ?| (through|thru|to|bis|and) )[`*]*([a-z_-]*[0-9]+)(?:$|[^a-z0-9-])")
)

// rangeAt reads the range that begins with a word of a folded text, if one does.
func rangeAt(text string, w word) (codeRange, bool) {
	// With a bare dash both ends are in one word, so the first number is where the low end stops.
	last := 0
	for last < len(w)-1 && !isDigit(text[w[last].end-1]) {
		last++
	}
	low, ok := parseCode(text[w[0].start:w[last].end])
	if !ok || low.prefix == "" && low.digits < 4 {
		return codeRange{}, false
	}
	rest := text[w[last].end:]
	if openEnd.MatchString(rest) {
		return codeRange{low: low, high: math.MaxUint64}, true
	}
	match := closedEnd.FindStringSubmatch(rest)
	if match == nil || match[1] == "and" && !strings.HasSuffix(text[:w[0].start], "between ") {
		return codeRange{}, false
	}
	high, ok := parseCode(match[2])
	sameKind := high.prefix == low.prefix && low.prefix != "" || high.prefix == "" && high.digits == low.digits
	return codeRange{low: low, high: high.number}, ok && sameKind && high.number > low.number
}

var (
	lowColumn  = regexp.MustCompile(`^(from|start|first|von)|(from|start|first|von)$`)
	highColumn = regexp.MustCompile(`^(to|through|end|last|bis)|(to|through|end|last|bis)$`)
)

// rangeColumn returns the first of two columns such as From and To, given as keys, or -1.
func rangeColumn(columns []string) int {
	for i := 1; i < len(columns); i++ {
		if lowColumn.MatchString(columns[i-1]) && highColumn.MatchString(columns[i]) {
			return i - 1
		}
	}
	return -1
}

// pattern is a name with wildcards, such as rg-sandbox-*, cut at them.
type pattern struct {
	parts []string
	at    posting
}

var starred = regexp.MustCompile(`[\pL\pN_.*-]*\*[\pL\pN_.*-]*`)

// patternsIn tells wildcards from Markdown's emphasis and from footnote marks.
func patternsIn(text string) []string {
	if !strings.Contains(text, "*") {
		return nil
	}
	var globs []string
	text = strings.ReplaceAll(strings.ReplaceAll(text, `\*`, "*"), "**", "")
	for _, glob := range starred.FindAllString(text, -1) {
		glob = strings.TrimRight(glob, ".")
		inCode := strings.Contains(text, "`"+glob+"`")
		if literal := strings.Trim(glob, "*"+joiners); len(literal) >= 2 && (inCode || isIdentifier(glob)) {
			globs = append(globs, glob)
		}
	}
	return globs
}

func (p pattern) fits(name string) bool {
	rest, ok := strings.CutPrefix(name, p.parts[0])
	last := len(p.parts) - 1
	for i := 1; ok && i < last; i++ {
		_, rest, ok = strings.Cut(rest, p.parts[i])
	}
	return ok && strings.HasSuffix(rest, p.parts[last])
}

// covering returns the passages with a range or pattern that takes in a folded word, in order.
func (x *Index) covering(word string) []int32 {
	var passages []int32
	for _, at := range x.coveringCells(word) {
		passages = append(passages, at.passage)
	}
	return sortedSet(passages)
}

func (x *Index) coveringCells(word string) (found []posting) {
	if c, ok := parseCode(word); ok {
		for _, r := range x.ranges {
			// Without letters, only the length tells a code from any other large number.
			if r.low.number <= c.number && c.number <= r.high && r.low.prefix == c.prefix && (c.prefix != "" || c.digits == r.low.digits) {
				found = append(found, r.at)
			}
		}
	}
	for _, p := range x.patterns {
		if p.fits(word) {
			found = append(found, p.at)
		}
	}
	return found
}
