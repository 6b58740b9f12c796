package search

import (
	"index/suffixarray"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxNameTokens is the length past which a cell is a remark and not a name.
const maxNameTokens = 24

const stride = 64

// Index is an article made ready for searching. It is never modified after NewIndex.
type Index struct {
	*Document
	title string

	// folded has the passages with a space after each, and starts has where each begins.
	folded   []byte
	starts   []int32
	suffixes *suffixarray.Index
	// passageOfStride has the passage at every stride bytes of folded, to save a binary search for each occurrence.
	passageOfStride []int32

	// names has, by key, the whole cells, identifiers and proper names.
	names       map[string][]posting
	longestName int
	// everydayNames has the everyday words that are a whole cell in a column of applications.
	everydayNames map[string]bool
	// columns has the keys of each header's cells.
	columns  map[int32][]string
	ranges   []codeRange
	patterns []pattern
	hasProse bool
}

// posting is where a name stands. Those of one name are in the document's order.
type posting struct {
	passage int32
	// column is -1 unless the name is a cell's value.
	column int32
}

// NewIndex indexes an article's title and content.
func NewIndex(title, content string) *Index {
	x := &Index{Document: Parse(content), title: fold(title), names: map[string][]posting{}, everydayNames: map[string]bool{}, columns: map[int32][]string{}}
	x.folded, x.starts = make([]byte, 0, len(content)+1), make([]int32, 0, len(x.passages)+1)
	from := -1
	for n, p := range x.passages {
		i := int32(n)
		x.starts = append(x.starts, int32(len(x.folded)))
		x.folded = append(append(x.folded, fold(strings.ReplaceAll(x.textOf(i), "<br>", " <br> "))...), ' ')
		for len(x.passageOfStride)*stride < len(x.folded) {
			x.passageOfStride = append(x.passageOfStride, i)
		}
		switch p.kind {
		case header:
			for _, name := range x.cellsOf(i) {
				x.columns[i] = append(x.columns[i], nameKey(name))
			}
			from = rangeColumn(x.columns[i])
		case row:
			x.addRow(i, from)
		default:
			x.addProse(i)
		}
	}
	x.starts = append(x.starts, int32(len(x.folded)))
	x.suffixes = suffixarray.New(x.folded)
	return x
}

// Bytes estimates the memory that the index holds.
func (x *Index) Bytes() int {
	size := len(x.text) + 5*cap(x.folded) + 4*cap(x.passageOfStride) + 28*len(x.passages) + 64*(len(x.ranges)+len(x.patterns)) + 500
	for key, postings := range x.names {
		size += 80 + len(key) + 8*cap(postings)
	}
	for _, keys := range x.columns {
		size += 64 + 40*len(keys)
	}
	return size
}

func (x *Index) addName(at posting, text string, tokens []token) {
	if len(tokens) == 0 || len(tokens) > maxNameTokens {
		return
	}
	key := keyOf(text, tokens)
	if postings := x.names[key]; len(postings) == 0 || postings[len(postings)-1] != at {
		x.names[key], x.longestName = append(postings, at), max(x.longestName, len(tokens))
	}
	if everyday[key] && applicationColumns[x.columnAt(at)] {
		x.everydayNames[key] = true
	}
}

// addRow indexes the cells, and the range from the column from to the next, unless from is -1.
func (x *Index) addRow(passage int32, from int) {
	cells := x.cellsOf(passage)
	for column, cell := range cells {
		x.addCell(posting{passage, int32(column)}, cell)
	}
	if from >= 0 && from+1 < len(cells) {
		text := fold(cells[from] + " to " + cells[from+1])
		x.addRange(posting{passage, int32(from)}, text, wordsOf(tokenize(text))[0])
	}
}

func (x *Index) addRange(at posting, text string, w word) {
	if r, ok := rangeAt(text, w); ok {
		r.at = at
		x.ranges = append(x.ranges, r)
	}
}

// addCell indexes a cell whole, and each item if it is a list or has a remark in brackets.
func (x *Index) addCell(at posting, cell string) {
	text := fold(cell)
	tokens := tokenize(text)
	x.addName(at, text, tokens)
	x.addCodes(at, text, tokens)
	if strings.ContainsAny(cell, ",;\n(") && !isBareNumber(keyOf(text, tokens)) {
		for item := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(",;\n()", r) }) {
			item = fold(item)
			x.addName(at, item, tokenize(item))
		}
	}
}

// addCodes indexes the identifiers, ranges and patterns inside a longer text.
func (x *Index) addCodes(at posting, text string, tokens []token) {
	words := wordsOf(tokens)
	for _, w := range words {
		if !isIdentifier(w.in(text)) {
			continue
		}
		if len(words) > 1 {
			x.addName(posting{at.passage, -1}, text, w)
		}
		x.addRange(at, text, w)
	}
	for _, glob := range patternsIn(text) {
		x.patterns = append(x.patterns, pattern{strings.Split(glob, "*"), at})
	}
}

// setApart matches what a writer marks as a name: in bold, in quotes, or as the value of a list item.
var setApart = regexp.MustCompile("(?m)\\*\\*([^*\n]+)\\*\\*|[`\"]([^`\"\n]+)[`\"]|^[ \t]*[-*] (?:[^:\n]*: )?([^:\n]+)$")

// addProse indexes the names of one word. Longer ones are found as phrases.
func (x *Index) addProse(passage int32) {
	x.hasProse = true
	at, raw := posting{passage, -1}, x.textOf(passage)
	text := fold(raw)
	x.addCodes(at, text, tokenize(text))
	for _, match := range setApart.FindAllStringSubmatch(raw, -1) {
		name := fold(strings.Join(match[1:], ""))
		x.addName(at, name, tokenize(name))
	}

	cased := normalize(raw)
	words := wordsOf(tokenize(cased))
	// A capital that has no other beside it marks a name, unless it only opens a sentence about things in general.
	isProper := func(i int) bool {
		return startsWithCapital(words[i].in(cased)) && !grammar[foldCase(words[i].in(cased))]
	}
	touches := func(i int) bool {
		return i > 0 && i < len(words) && isProper(i-1) && isProper(i) && cased[words[i-1][len(words[i-1])-1].end:words[i][0].start] == " "
	}
	for i, w := range words {
		if isProper(i) && !touches(i) && !touches(i+1) && (i+1 == len(words) || words[i+1].in(cased) != "are") {
			name := foldCase(w.in(cased))
			x.addName(at, name, tokenize(name))
		}
	}
}

func startsWithCapital(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(r)
}
