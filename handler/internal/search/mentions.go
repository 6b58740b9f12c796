package search

import (
	"cmp"
	"slices"
	"strings"
)

// Hit is a passage of one of the indexes that a call was given.
type Hit struct {
	Article int
	Passage int32
}

func compareHits(a, b Hit) int { return cmp.Or(a.Article-b.Article, int(a.Passage-b.Passage)) }

// Mention is one thing that a question names.
type Mention struct {
	// Hits are the passages that have it, in order.
	Hits []Hit
	// column is the first in which it is a cell, if any.
	column string
}

// IsPeerOf reports whether the mention is a subject beside the other, as a second application is and a region is not.
func (m Mention) IsPeerOf(other Mention) bool {
	return m.column == other.column || applicationColumns[m.column]
}

// Has reports whether the passage is among the mention's.
func (m Mention) Has(hit Hit) bool {
	_, found := slices.BinarySearchFunc(m.Hits, hit, compareHits)
	return found
}

// Mentions finds what a question names, the most specific first: whole cells, identifiers and names,
// and codes inside a range or pattern. Of "Patient Portal Mobile" and "Patient Portal" only the longer counts.
func Mentions(indexes []*Index, text string) []Mention {
	q := parseQuestion(text)
	longest := 0
	for _, x := range indexes {
		longest = max(longest, x.longestName)
	}
	var mentions []Mention
	seen := map[string]bool{}
	add := func(key, phrase string, inRows bool) {
		if seen[key] {
			return
		}
		seen[key] = true
		var m Mention
		for article, x := range indexes {
			for _, passage := range x.withSections(x.mentioning(key, phrase, inRows)) {
				m.Hits = append(m.Hits, Hit{article, passage})
			}
			if postings := x.names[key]; m.column == "" && len(postings) > 0 {
				m.column = x.columnAt(postings[0])
			}
		}
		if slices.SortFunc(m.Hits, compareHits); len(m.Hits) > 0 {
			mentions = append(mentions, m)
		}
	}
	for start, covered := 0, 0; start < len(q.tokens); start++ {
		if q.tokens[start].joined {
			continue
		}
		if end, key := q.longestName(indexes, start, longest); end > covered {
			add(key, q.phrase(start, end), false)
			covered = end
		} else if start < covered {
			continue
		} else if end := q.longestPhrase(indexes, start); end > start {
			add(q.phrase(start, end), q.phrase(start, end), true)
		} else if word := q.phrase(start, q.wordEnd(start)); !isCommon(word) && !isBareNumber(word) && !q.isAmount(start) {
			add(word, word, false) // No name, but a range or pattern may take it in.
		}
		if code := q.spacedCode(start); code != "" {
			add(code, code, false)
		}
	}
	slices.SortStableFunc(mentions, func(a, b Mention) int { return len(a.Hits) - len(b.Hits) })
	return mentions
}

// mentioning returns the passages that have a name. Rows have it as a whole cell or identifier, unless inRows.
func (x *Index) mentioning(key, phrase string, inRows bool) []int32 {
	var passages []int32
	if !isBareNumber(key) && (len(key) > 1 || inRows) {
		passages = x.named(key)
	}
	passages = append(passages, x.covering(phrase)...)
	if inRows || x.hasProse && (strings.Contains(phrase, " ") || !isASCII(phrase) && len(passages) > 0) {
		whole, _ := x.containing(phrase)
		for _, i := range whole {
			if kind := x.passages[i].kind; kind != header && (inRows || kind != row) {
				passages = append(passages, i)
			}
		}
	}
	return sortedSet(passages)
}
