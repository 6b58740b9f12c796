package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// fold removes the differences that search ignores: case, accents, width, and kinds of space, dash and quote.
func fold(text string) string { return foldCase(normalize(text)) }

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// ownLetters are accented letters that Unicode does not take apart.
var ownLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ı", "i", "æ", "ae", "œ", "oe")

func foldCase(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	return ownLetters.Replace(cases.Fold().String(text))
}

// signs go before NFKD, which would make letters of a trade mark sign, and a space of an acute accent typed as an apostrophe.
var signs = strings.NewReplacer("™", "", "´", "'")

// normalize is fold without the case.
func normalize(text string) string {
	if !isASCII(text) {
		text = norm.NFC.String(strings.Map(simplify, norm.NFKD.String(signs.Replace(text))))
	}
	return strings.Join(strings.Fields(text), " ")
}

func simplify(r rune) rune {
	switch {
	// The marks of Latin, Greek, Cyrillic, Hebrew and Arabic are optional. Those of other scripts spell the word.
	case r < 0x0700 && unicode.Is(unicode.Mn, r), unicode.Is(unicode.Cf, r):
		return -1
	case unicode.Is(unicode.Pd, r) || r == '−':
		return '-'
	case r == '‘' || r == '’':
		return '\''
	case unicode.In(r, unicode.Pi, unicode.Pf) || r == '„':
		return '"'
	}
	return r
}

// isUnspaced is for scripts that put no space between words or, like Korean, between a word and its particle.
func isUnspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// joiners make one identifier of the letters and digits on both sides.
const joiners = "-_.@"

// token is a run of letters and digits, or one character of an unspaced script.
type token struct {
	start, end int
	unspaced   bool
	// joined says that a joiner ties it to the token before.
	joined bool
}

func tokenize(text string) []token {
	tokens := make([]token, 0, len(text)/4)
	for at, r := range text {
		if !isWordRune(r) {
			continue
		}
		next := token{start: at, end: at + utf8.RuneLen(r), unspaced: isUnspaced(r)}
		if n := len(tokens); n > 0 && !next.unspaced && !tokens[n-1].unspaced {
			last := &tokens[n-1]
			if last.end == at {
				last.end = next.end
				continue
			}
			next.joined = last.end+1 == at && strings.IndexByte(joiners, text[last.end]) >= 0
		}
		tokens = append(tokens, next)
	}
	return tokens
}

// word is a run of tokens that belong together: "portal", "cc-1042", or unspaced characters up to a gap.
type word []token

func wordsOf(tokens []token) []word {
	var words []word
	for start, i := 0, 1; i <= len(tokens); i++ {
		if i == len(tokens) || !tokens[i].joined && (!tokens[i].unspaced || !tokens[i-1].unspaced || tokens[i-1].end != tokens[i].start) {
			words, start = append(words, tokens[start:i]), i
		}
	}
	return words
}

func (w word) in(text string) string { return text[w[0].start:w[len(w)-1].end] }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isIdentifier tells a code such as cc-1042 or rg_web, which matches only whole, from a word of a language.
func isIdentifier(word string) bool { return strings.ContainsAny(word, "0123456789"+joiners) }

// appendKey adds a token to a name's key. A key has no spaces or joiners, so "Patient Portal" and "patient-portal"
// share one. It keeps a gap between digits, since 1.5 is not 15, and where a list goes on to its next name.
func appendKey(key []byte, gap, token string) []byte {
	if len(key) > 0 && (isDigit(key[len(key)-1]) && isDigit(token[0]) || endsName(gap)) {
		key = append(key, ' ')
	}
	return append(key, token...)
}

func endsName(gap string) bool { return gap != " " && strings.ContainsAny(gap, `,;?!"、。`) }

// keyOf returns the key of some consecutive tokens of a folded text.
func keyOf(text string, tokens []token) string {
	var key []byte
	for i, t := range tokens {
		key = appendKey(key, text[tokens[max(i-1, 0)].end:max(t.start, tokens[0].end)], text[t.start:t.end])
	}
	return string(key)
}

func nameKey(name string) string {
	name = fold(name)
	return keyOf(name, tokenize(name))
}
