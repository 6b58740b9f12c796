package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type question struct {
	// text keeps its case, which can mark an everyday word as a name. folded has each token folded.
	text   string
	tokens []token
	folded []string
	// allCapitals says that a capital marks nothing here.
	allCapitals bool
}

// breaks keeps a name from running on over a dash or the end of a line.
var breaks = strings.NewReplacer("—", " - ", "\n", " ; ")

func parseQuestion(text string) question {
	q := question{text: normalize(breaks.Replace(text))}
	q.tokens, q.allCapitals = tokenize(q.text), q.text == strings.ToUpper(q.text)
	q.folded = make([]string, len(q.tokens))
	for i := range q.tokens {
		q.folded[i] = foldCase(q.typed(i))
		if suffixes[q.folded[i]] && q.wordEnd(i) == i+1 {
			q.tokens[i].joined = false
		}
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

// spacedCode returns cc1042 where the question has "CC 1042", or "".
func (q question) spacedCode(start int) string {
	next := start + 1
	if next == len(q.tokens) || q.gapBefore(next) != " " || !isDigit(q.folded[next][0]) || isIdentifier(q.folded[start]) || isCommon(q.folded[start]) {
		return ""
	}
	return q.folded[start] + q.phrase(next, q.wordEnd(next))
}

// isAmount tells "over 1500" and "1500 dollars" from the code 1500.
func (q question) isAmount(i int) bool {
	if strings.Trim(q.folded[i], "0123456789") != "" {
		return false
	}
	before, after := strings.TrimSpace(q.gapBefore(i)), strings.TrimSpace(q.text[q.tokens[i].end:])
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	return unicode.Is(unicode.Sc, last) || unicode.Is(unicode.Sc, first) ||
		i > 0 && before == "" && (comparisons[q.folded[i-1]] || currencies[q.folded[i-1]]) ||
		i+1 < len(q.tokens) && q.gapBefore(i+1) == " " && currencies[q.folded[i+1]]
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
		if q.mayEnd(start, i+1) && q.isName(indexes, start, i+1, string(name)) {
			end, key = i+1, string(name)
		}
	}
	return end, key
}

// mayEnd keeps an identifier whole, but lets a name begin a compound such as "Patient Portal-Kosten" or "Payroll-adjacent".
func (q question) mayEnd(start, end int) bool {
	if end == len(q.tokens) || !q.tokens[end].joined {
		return true
	}
	isTitled := func(word string) bool { return startsWithCapital(word) && word != strings.ToUpper(word) }
	next, wordEnd := q.typed(end), q.wordEnd(start)
	return !isIdentifier(next) && (wordEnd < end || isTitled(next) || wordEnd == start+2 && isTitled(q.typed(start)))
}

// isName tells whether the words mean the cell that they happen to equal.
func (q question) isName(indexes []*Index, start, end int, key string) bool {
	if isBareNumber(key) || utf8.RuneCountInString(key) < 2 {
		return false
	}
	if end > start+1 {
		return slices.ContainsFunc(q.folded[start:end], func(word string) bool { return !grammar[word] })
	}
	typed, gap := q.typed(start), q.gapBefore(start)
	if !isCommon(q.folded[start]) && !isCommon(key) {
		return !q.isAmount(start)
	}
	marked := startsWithCapital(typed) && !q.allCapitals
	if grammar[key] {
		return marked && typed == strings.ToUpper(typed) && !isIdentifier(typed) // "IT", but not "it" or "Q1".
	}
	// Any word has a capital at the start of a sentence, so there it takes an application of that name.
	opensSentence := start == 0 || strings.ContainsAny(gap, ".?!;")
	return strings.ContainsAny(gap, "\"'`") ||
		marked && (!opensSentence || slices.ContainsFunc(indexes, func(x *Index) bool { return x.everydayNames[key] }))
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
		if i > start && !occursIn(indexes, q.phrase(start, q.wordEnd(i))) {
			break
		}
		if weight >= 4 {
			end = q.wordEnd(i)
		}
	}
	return end
}
