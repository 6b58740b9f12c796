package search

import "strings"

// Index is an article made ready for searching.
type Index struct {
	*Document
	title  string
	folded []string
}

// NewIndex indexes an article's title and content.
func NewIndex(title, content string) *Index {
	x := &Index{Document: Parse(content), title: strings.ToLower(title)}
	for i := range x.passages {
		x.folded = append(x.folded, strings.ToLower(x.textOf(int32(i))))
	}
	return x
}

// Bytes estimates the memory that the index holds.
func (x *Index) Bytes() int { return 2*len(x.text) + 48*len(x.passages) }

// Result is what a search found in one article.
type Result struct {
	// Article is the position of its index in the call.
	Article int
	// Passages are the matches, best first.
	Passages []int32
}

// Search finds the passages that hold the query, and after them those with all its words. A title counts as part of each.
func Search(indexes []*Index, query string) (results []Result, note string) {
	query = strings.ToLower(strings.TrimSpace(query))
	var weaker []Result
	for n, x := range indexes {
		var phrases, words []int32
		for i, text := range x.folded {
			if strings.Contains(text, query) || strings.Contains(x.title, query) {
				phrases = append(phrases, int32(i))
			} else if hasAll(x.title+" "+text, strings.Fields(query)) {
				words = append(words, int32(i))
			}
		}
		if len(phrases) > 0 {
			results = append(results, Result{n, append(phrases, words...)})
		} else if len(words) > 0 {
			weaker = append(weaker, Result{n, words})
		}
	}
	return append(results, weaker...), ""
}

func hasAll(text string, words []string) bool {
	for _, word := range words {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}
