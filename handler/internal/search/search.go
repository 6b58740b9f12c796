package search

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// rank says how well a passage matches. Lower is better.
type rank uint8

const (
	wholeName rank = iota
	wholeWords
	covered
	partOfWord
	scatteredWords
	titleOnly
)

// Result is what a search found in one article.
type Result struct {
	// Article is the position of its index in the call.
	Article int
	// Passages are the matches, best first, and after a heading the start of its section.
	Passages []int32
	Matches  int

	best rank
}

// finding collects one article's matches, which must come best first.
type finding struct {
	Result
	seen []uint64
}

func (f *finding) add(r rank, passages ...int32) {
	for _, i := range passages {
		if f.seen[i/64]&(1<<(i%64)) != 0 {
			continue
		}
		if f.seen[i/64] |= 1 << (i % 64); f.Matches == 0 {
			f.best = r
		}
		f.Passages, f.Matches = append(f.Passages, i), f.Matches+1
	}
}

// query is a folded search text.
type query struct {
	text, key string
	words     []string
	// asFilter is the text with its operators intact, or "" if it has none.
	asFilter string
}

func parseQuery(typed string) query {
	text := fold(typed)
	q := query{text: cmp.Or(strings.TrimLeft(strings.TrimRight(text, " .,;:!?\"'`。、؟।"), " \"'`¿¡"), text)}
	tokens := tokenize(q.text)
	q.key = keyOf(q.text, tokens)
	if spelt := fold(symbols.Replace(typed)); strings.ContainsAny(spelt, "<=>") {
		q.asFilter = spelt
	}
	for _, w := range wordsOf(tokens) {
		if word := w.in(q.text); !slices.Contains(q.words, word) {
			q.words = append(q.words, word)
		}
	}
	if telling := slices.DeleteFunc(slices.Clone(q.words), isFiller); len(telling) > 0 {
		q.words = telling
	}
	return q
}

// Search returns the articles that match, best first, and a note if they match only in part or not as typed.
func Search(indexes []*Index, text string) (results []Result, note string) {
	q := parseQuery(text)
	findings := make([]finding, len(indexes))
	for n, x := range indexes {
		findings[n] = finding{Result{Article: n}, make([]uint64, len(x.passages)/64+1)}
	}
	if q.asFilter == "" {
		note = searchWords(indexes, text, q, findings)
	} else {
		note = searchFilter(indexes, text, q, findings)
	}
	for n, f := range findings {
		if f.Matches > 0 {
			f.Passages = indexes[n].withSections(f.Passages)
			results = append(results, f.Result)
		}
	}
	slices.SortStableFunc(results, func(a, b Result) int { return cmp.Compare(a.best, b.best) })
	return results, note
}

func searchWords(indexes []*Index, text string, q query, findings []finding) (note string) {
	for n, x := range indexes {
		x.search(q, &findings[n])
		if q.isIdentifierList() {
			for _, word := range q.words {
				findings[n].add(wholeWords, x.withWord(word)...)
			}
		}
	}
	if q.isIdentifierList() || slices.ContainsFunc(findings, func(f finding) bool { return f.Matches > 0 }) {
		return ""
	}
	return searchLoosely(indexes, text, q, findings)
}

func searchFilter(indexes []*Index, text string, q query, findings []finding) (note string) {
	s := parseSelection(indexes, q.asFilter)
	if s == nil {
		note = searchWords(indexes, text, q, findings)
		// A text that has the very same, such as the tag env=prod, needs no excuse.
		if occursIn(indexes, q.asFilter) {
			return note
		}
		return strings.TrimSpace(notAFilter + " " + note)
	}
	rows, note := s.rows()
	for n, x := range indexes {
		findings[n].add(wholeName, rows[n]...)
		// The words of tier!=1 would find the opposite of what it means.
		if s.appliesTo(x) || s.hasNegation() {
			whole, partial := x.containing(q.asFilter)
			findings[n].add(wholeWords, append(whole, partial...)...)
		} else {
			x.search(q, &findings[n])
		}
	}
	return note
}

func (q query) isIdentifierList() bool {
	return len(q.words) > 1 && q.asFilter == "" && !slices.ContainsFunc(q.words, func(word string) bool { return !isIdentifier(word) || len(word) < 3 })
}

func (x *Index) search(q query, f *finding) {
	if q.text == "" {
		return
	}
	f.add(wholeName, x.named(q.key)...)
	isName := f.Matches > 0
	whole, partial := x.containing(q.text)
	f.add(wholeWords, whole...)
	f.add(covered, x.covering(q.text)...)
	f.add(partOfWord, partial...)
	// Where the words are a name, rows that merely have them all are about something else.
	if (!isName || x.hasProse) && (len(q.words) > 1 || len(q.words) == 1 && q.words[0] != q.text) {
		f.add(scatteredWords, x.withAllWords(q.words)...)
	}
	inTitle := strings.Contains(x.title, q.text) || len(q.words) > 0 && len(x.beyondTitle(q.words)) == 0
	if inTitle && f.Matches == 0 && len(x.passages) > 0 {
		const opening = 10
		f.add(titleOnly, 0)
		for i := 1; i < min(len(x.passages), opening); i++ {
			f.Passages = append(f.Passages, int32(i))
		}
	}
	if x.title == q.text {
		f.best = wholeName
	}
}

// searchLoosely is for a query that no passage has in full: first what it names, then the passages with the most words.
func searchLoosely(indexes []*Index, text string, q query, findings []finding) (note string) {
	for _, mention := range Mentions(indexes, text) {
		for _, hit := range mention.Hits {
			findings[hit.Article].add(wholeName, hit.Passage)
		}
	}
	most, passages := 0, make([][]int32, len(indexes))
	for n, x := range indexes {
		count, found := x.withMostWords(q.words)
		if count > most {
			most = count
			clear(passages)
		}
		if count == most {
			passages[n] = found
		}
	}
	for n := range findings {
		findings[n].add(scatteredWords, passages[n]...)
	}
	if most == 0 {
		return ""
	}
	return fmt.Sprintf("Nothing has all %d words. These have the most, %d, or a name from the query.", len(q.words), most)
}
