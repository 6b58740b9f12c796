package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Hit is a passage of one of the indexes that a call was given.
type Hit struct {
	Article int
	Passage int32
}

func compareHits(a, b Hit) int { return cmp.Or(a.Article-b.Article, int(a.Passage-b.Passage)) }

// Mention is one thing that a question names, as the passages that have it, in order.
type Mention []Hit

// Has reports whether the passage is among the mention's.
func (m Mention) Has(hit Hit) bool {
	_, found := slices.BinarySearchFunc(m, hit, compareHits)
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
				m = append(m, Hit{article, passage})
			}
		}
		if slices.SortFunc(m, compareHits); len(m) > 0 {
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
		} else if word := q.phrase(start, q.wordEnd(start)); !isCommon(word) && !isBareNumber(word) {
			add(word, word, false) // No name, but a range or pattern may take it in.
		}
	}
	slices.SortStableFunc(mentions, func(a, b Mention) int { return len(a) - len(b) })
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

type question struct {
	// text keeps its case, which can mark an everyday word as a name. folded has each token folded.
	text   string
	tokens []token
	folded []string
}

func parseQuestion(text string) question {
	q := question{text: normalize(strings.NewReplacer("—", " - ", "\n", " ; ").Replace(text))}
	q.tokens = tokenize(q.text)
	q.folded = make([]string, len(q.tokens))
	for i := range q.tokens {
		q.folded[i] = foldCase(q.typed(i))
	}
	return q
}

func (q question) typed(i int) string { return q.text[q.tokens[i].start:q.tokens[i].end] }

func (q question) gapBefore(i int) string {
	if i == 0 {
		return q.text[:q.tokens[0].start]
	}
	return q.text[q.tokens[i-1].end:q.tokens[i].start]
}

func (q question) phrase(start, end int) string {
	return foldCase(word(q.tokens[start:end]).in(q.text))
}

func (q question) wordEnd(start int) int {
	end := start + 1
	for end < len(q.tokens) && q.tokens[end].joined {
		end++
	}
	return end
}

// longestName returns the end and key of the longest indexed name that begins at a token, or 0.
func (q question) longestName(indexes []*Index, start, longest int) (end int, key string) {
	known := func(key []byte) bool {
		return slices.ContainsFunc(indexes, func(x *Index) bool { return x.names[string(key)] != nil })
	}
	candidate := make([]byte, 0, 128)
	for i := start; i < min(len(q.tokens), start+longest); i++ {
		name := appendKey(candidate, q.gapBefore(i), q.folded[i])
		if candidate = name; !known(name) {
			// A plural, or a possessive without its apostrophe.
			if name = name[:len(name)-1]; candidate[len(name)] != 's' || len(q.folded[i]) < 4 || !known(name) {
				continue
			}
		}
		if q.mayEnd(start, i+1) && q.isName(start, i+1, string(name)) {
			end, key = i+1, string(name)
		}
	}
	return end, key
}

// mayEnd keeps an identifier whole, but lets a name begin a compound such as "Patient Portal-Kosten".
func (q question) mayEnd(start, end int) bool {
	if end == len(q.tokens) || !q.tokens[end].joined {
		return true
	}
	next := q.typed(end)
	return !isIdentifier(next) && (q.wordEnd(start) < end || startsWithCapital(next) && next != strings.ToUpper(next))
}

// isName tells whether the words mean the cell that they happen to equal.
func (q question) isName(start, end int, key string) bool {
	if isBareNumber(key) || utf8.RuneCountInString(key) < 2 {
		return false
	}
	if end > start+1 {
		return slices.ContainsFunc(q.folded[start:end], func(word string) bool { return !grammar[word] })
	}
	typed, gap := q.typed(start), q.gapBefore(start)
	if !isCommon(q.folded[start]) && !isCommon(key) {
		return true
	}
	// In a question that is all capitals, a capital marks nothing.
	marked := startsWithCapital(typed) && q.text != strings.ToUpper(q.text)
	if grammar[key] {
		return marked && typed == strings.ToUpper(typed) && !isIdentifier(typed) // "IT", but not "it" or "Q1".
	}
	return strings.ContainsAny(gap, "\"'`") || marked && start > 0 && !strings.ContainsAny(gap, ".?!;")
}

// longestPhrase returns the end of the longest run of uncommon words from a token that some text has, or 0.
// It takes two words, or four unspaced characters, to be more than chance.
func (q question) longestPhrase(indexes []*Index, start int) (end int) {
	weight := 0
	for i := start; i < min(len(q.tokens), start+maxNameTokens); i = q.wordEnd(i) {
		next := q.phrase(i, q.wordEnd(i))
		r, _ := utf8.DecodeRuneInString(next)
		if grammar[next] || i > start && endsName(q.gapBefore(i)) {
			break
		}
		switch {
		case everyday[next] || isBareNumber(next) || unicode.Is(unicode.Hiragana, r):
		case isUnspaced(r):
			weight++
		default:
			weight += 2
		}
		if i == start && weight == 0 {
			break
		}
		if i > start {
			phrase := []byte(q.phrase(start, q.wordEnd(i)))
			if !slices.ContainsFunc(indexes, func(x *Index) bool { return x.suffixes.Lookup(phrase, 1) != nil }) {
				break
			}
		}
		if weight >= 4 {
			end = q.wordEnd(i)
		}
	}
	return end
}
