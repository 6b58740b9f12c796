package search

import (
	"math"
	"regexp"
	"strings"
)

// unindented is the level of plain text, which is below all six levels of heading.
const unindented = 7

// level is a line's place in the outline. It stands under the last line with a lower one.
func (l line) level() uint8 {
	text := strings.TrimLeft(l.text, " \t")
	if l.isHeading() {
		return uint8(strings.IndexByte(text, ' '))
	}
	return uint8(min(unindented+len(l.text)-len(text), math.MaxUint8))
}

// unnamedRecord is how an import writes an element of a JSON array.
var unnamedRecord = regexp.MustCompile(`^ *- item \d+:$`)

// withSubItems extends a paragraph of n lines over what is indented under it, if that leaves it short.
// A longer record without a name keeps its leading fields, since they say which one it is.
func withSubItems(lines []line, n int) int {
	own, level := n, lines[0].level()
	inFields := unnamedRecord.MatchString(lines[0].text)
	for ; n < len(lines) && lines[n].level() > level && !endsProse(lines[n:]); n++ {
		if lines[n].end()-lines[0].start > longPassage {
			return own
		}
		if inFields = inFields && strings.Contains(lines[n].text, ": "); inFields {
			own = n + 1
		}
	}
	return n
}

// sectionEnd returns the first passage after top that does not stand under it, or stops after most that do.
func (d *Document) sectionEnd(top int32, most int) int32 {
	end := top + 1
	for int(end) < len(d.passages) && int(end-top) <= most && d.passages[end].parent >= top {
		end++
	}
	return end
}

// withDescendants adds to passages in order all that stands under them.
func (d *Document) withDescendants(passages []int32) []int32 {
	all, next := make([]int32, 0, len(passages)), int32(0)
	for _, top := range passages {
		if top < next {
			continue
		}
		next = d.sectionEnd(top, math.MaxInt)
		for i := top; i < next; i++ {
			all = append(all, i)
		}
	}
	return all
}

// withSections puts the start of what stands under each passage after it, since a heading or key alone says little.
func (x *Index) withSections(passages []int32) []int32 {
	const most = 40
	if !x.hasProse {
		return passages
	}
	var all []int32
	seen := map[int32]bool{}
	for _, top := range passages {
		for i, end := top, x.sectionEnd(top, most); i < end; i++ {
			if !seen[i] {
				seen[i], all = true, append(all, i)
			}
		}
	}
	return all
}
