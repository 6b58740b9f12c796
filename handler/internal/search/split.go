package search

import (
	"sort"

	"orgkb/handler/internal/knowledge"
)

// Split cuts the text into pieces of at most limit characters, and loses none of it. A piece ends on
// a row or paragraph, before a heading if one is near, and repeats the header of a table that it continues.
// Whole is false if a row was too long for any piece and had to be cut.
func (d *Document) Split(limit int) (pieces []string, whole bool) {
	whole = true
	for start := 0; start < len(d.text); {
		repeated := ""
		if p := d.passageAt(start); p != nil && p.kind == row && int(d.passages[p.header].chars) < limit/2 {
			repeated = d.textOf(p.header) + "\n"
		}
		end := start + prefixBytes(d.text[start:], limit-knowledge.Chars(repeated))
		if end < len(d.text) {
			if cut := d.bestCut(start, end); cut > start {
				end = cut
			} else if p := d.passageAt(end); p != nil && p.separator != 0 {
				whole = false
			}
		}
		pieces = append(pieces, repeated+d.text[start:end])
		start = end
	}
	return pieces, whole
}

// passageAt returns the first passage that ends after the offset.
func (d *Document) passageAt(offset int) *passage {
	if i := sort.Search(len(d.passages), func(i int) bool { return int(d.passages[i].end) > offset }); i < len(d.passages) {
		return &d.passages[i]
	}
	return nil
}

// bestCut returns the start of the passage at which a piece from start to at most end should stop, or start.
func (d *Document) bestCut(start, end int) int {
	best := start
	for i := sort.Search(len(d.passages), func(i int) bool { return int(d.passages[i].start) > end }) - 1; i > 0; i-- {
		at, before := int(d.passages[i].start), d.passages[i-1].kind
		if at <= start || best > start && at < (start+end)/2 {
			break
		}
		if before == heading || before == header { // Neither may end a piece.
			continue
		}
		if d.passages[i].kind == heading {
			return at
		}
		best = max(best, at)
	}
	return best
}

// prefixBytes returns the length of the first chars characters of text.
func prefixBytes(text string, chars int) int {
	for at := range text {
		if chars == 0 {
			return at
		}
		chars--
	}
	return len(text)
}

// Prefix returns the first chars characters of text.
func Prefix(text string, chars int) string { return text[:prefixBytes(text, chars)] }
