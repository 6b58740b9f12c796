package search

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

// has reports whether a folded text is anywhere in the article.
func (x *Index) has(text string) bool { return x.suffixes.Lookup([]byte(text), 1) != nil }

func occursIn(indexes []*Index, text string) bool {
	return slices.ContainsFunc(indexes, func(x *Index) bool { return x.has(text) })
}

// columnAt returns the key of a cell's column, or "".
func (x *Index) columnAt(at posting) string {
	if columns := x.columns[x.passages[at.passage].header]; at.column >= 0 && int(at.column) < len(columns) {
		return columns[at.column]
	}
	return ""
}

func (x *Index) foldedOf(passage int32) []byte {
	return x.folded[x.starts[passage]:x.starts[passage+1]]
}

// named returns the passages that have the name, in order.
func (x *Index) named(key string) []int32 {
	postings := x.names[key]
	passages := make([]int32, len(postings))
	for i, at := range postings {
		passages[i] = at.passage
	}
	return slices.Compact(passages)
}

// containing returns, in order, the passages that have a folded text as whole words and those that have it inside longer ones.
func (x *Index) containing(text string) (whole, partial []int32) {
	for _, at := range x.suffixes.Lookup([]byte(text), -1) {
		passage := x.passageOfStride[at/stride]
		for int(x.starts[passage+1]) <= at {
			passage++
		}
		if standsAlone(x.folded, at, at+len(text)) {
			whole = append(whole, passage)
		} else {
			partial = append(partial, passage)
		}
	}
	return sortedSet(whole), sortedSet(partial)
}

func sortedSet(passages []int32) []int32 {
	slices.Sort(passages)
	return slices.Compact(passages)
}

// standsAlone reports whether no word or identifier goes on past either end of a part of a text.
func standsAlone(text []byte, start, end int) bool {
	goesOn := func(edge rune, outside []byte) bool {
		r, _ := utf8.DecodeRune(outside)
		return !isUnspaced(edge) && isWordRune(r) && !isUnspaced(r)
	}
	first, _ := utf8.DecodeRune(text[start:end])
	last, _ := utf8.DecodeLastRune(text[start:end])
	before, after := text[:start], text[end:]
	if len(before) > 0 && bytes.IndexByte([]byte(joiners), before[len(before)-1]) >= 0 {
		before = before[:len(before)-1]
	}
	if len(after) > 0 && bytes.IndexByte([]byte(joiners), after[0]) >= 0 {
		after = after[1:]
	}
	_, size := utf8.DecodeLastRune(before)
	return !goesOn(first, before[len(before)-size:]) && !goesOn(last, after)
}
