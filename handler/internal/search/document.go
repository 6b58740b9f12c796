// Package search cuts an article into rows and paragraphs, and finds the ones that match.
package search

import (
	"regexp"
	"slices"
	"strings"

	"orgkb/handler/internal/knowledge"
)

// longPassage is the size in bytes past which a paragraph is too coarse an answer, and is cut finer.
const longPassage = 800

type kind uint8

const (
	paragraph kind = iota
	heading
	header // of a table, with its rule if it has one
	row
)

// passage is the unit that a search returns.
type passage struct {
	start, end, chars int32
	// parent is the heading or less indented passage that this one stands under, and header is a row's. Either may be -1.
	parent, header int32
	kind           kind
	level          uint8
	// separator divides the cells of a header or row.
	separator byte
}

// Document is a text with its passages, in order. Only blank space lies between them.
type Document struct {
	text     string
	passages []passage
}

type line struct {
	start int
	text  string
}

func (l line) end() int    { return l.start + len(l.text) }
func (l line) blank() bool { return strings.TrimSpace(l.text) == "" }

var (
	headingLine = regexp.MustCompile(`^ {0,3}#{1,6} +[^|,;\s]`)
	listItem    = regexp.MustCompile(`^[ \t]*([-*+•]|\d{1,9}[.)])[ \t]`)
)

func (l line) isHeading() bool {
	return strings.HasPrefix(strings.TrimLeft(l.text, " "), "#") && headingLine.MatchString(l.text)
}

// Parse reads Markdown, pasted CSV and prose, in any mixture.
func Parse(text string) *Document {
	lines, start := make([]line, 0, strings.Count(text, "\n")+1), 0
	for l := range strings.Lines(text) {
		lines = append(lines, line{start, strings.TrimRight(l, "\r\n")})
		start += len(l)
	}
	p := parser{Document: &Document{text: text}, open: -1}
	for len(lines) > 0 {
		lines = lines[p.take(lines):]
	}
	p.passages = slices.Clip(p.passages)
	return p.Document
}

type parser struct {
	*Document
	// open is the last passage. The next stands under it or under one of its parents.
	open int32
}

// take adds the passages at the start of lines, and returns how many lines they used.
func (p *parser) take(lines []line) int {
	if lines[0].blank() {
		return 1
	}
	if separator, headerLines := tableAt(lines); headerLines > 0 {
		return p.takeTable(lines, separator, headerLines)
	}
	if lines[0].isHeading() {
		p.add(passage{kind: heading, header: -1, level: lines[0].level()}, lines[0].start, lines[0].end())
		return 1
	}
	n := 1
	for n < len(lines) && !endsProse(lines[n:]) && !listItem.MatchString(lines[n].text) {
		n++
	}
	n = withSubItems(lines, n)
	if start, end := lines[0].start, lines[n-1].end(); end-start <= longPassage {
		p.add(passage{header: -1, level: lines[0].level()}, start, end)
		return n
	}
	for _, l := range lines[:n] {
		p.addSentences(l)
	}
	return n
}

func endsProse(lines []line) bool {
	_, headerLines := tableAt(lines)
	return headerLines > 0 || lines[0].blank() || lines[0].isHeading()
}

func (p *parser) takeTable(lines []line, separator byte, n int) int {
	top := p.add(passage{kind: header, header: -1, level: unindented, separator: separator}, lines[0].start, lines[n-1].end())
	for n < len(lines) && strings.IndexByte(lines[n].text, separator) >= 0 {
		last := n + rowLines(lines[n:], separator) - 1
		p.add(passage{kind: row, header: top, level: unindented, separator: separator}, lines[n].start, lines[last].end())
		n = last + 1
	}
	return n
}

// addSentences adds a line, in groups of sentences if it is long.
func (p *parser) addSentences(l line) {
	group := passage{header: -1, level: l.level()}
	for len(l.text) > longPassage {
		cut := sentenceEnd(l.text, longPassage)
		p.add(group, l.start, l.start+cut)
		l = line{l.start + cut, l.text[cut:]}
	}
	if !l.blank() {
		p.add(group, l.start, l.end())
	}
}

// sentenceEnd returns the best place to cut within the first limit bytes of a longer text.
func sentenceEnd(text string, limit int) int {
	for _, mark := range []string{". ", "。", "; ", "，", " "} {
		if at := strings.LastIndex(text[:limit], mark); at > limit/4 {
			return at + len(mark)
		}
	}
	for limit > 1 && text[limit]&0xC0 == 0x80 {
		limit--
	}
	return limit
}

func (p *parser) add(next passage, start, end int) int32 {
	for p.open >= 0 && p.passages[p.open].level >= next.level {
		p.open = p.passages[p.open].parent
	}
	next.start, next.end, next.chars, next.parent = int32(start), int32(end), int32(knowledge.Chars(p.text[start:end])), p.open
	p.open, p.passages = int32(len(p.passages)), append(p.passages, next)
	return p.open
}

func (d *Document) textOf(i int32) string { return d.text[d.passages[i].start:d.passages[i].end] }

// cellsOf returns the cells of a header or row.
func (d *Document) cellsOf(i int32) []string {
	text := d.textOf(i)
	if d.passages[i].kind == header {
		text, _, _ = strings.Cut(text, "\n")
	}
	return cells(text, d.passages[i].separator)
}

// Columns returns the header of the first table, if there is one.
func (d *Document) Columns() []string {
	for i, p := range d.passages {
		if p.kind == header {
			return d.cellsOf(int32(i))
		}
	}
	return nil
}

// Rows counts the rows of all tables.
func (d *Document) Rows() int {
	rows := 0
	for _, p := range d.passages {
		if p.kind == row {
			rows++
		}
	}
	return rows
}
