package search

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

var fillers = setOf("a an and are did do does for how in is of on or s the to was what which who")

// isFiller is for the words of a search that say nothing about which row is meant.
func isFiller(word string) bool { return fillers[word] }

// mustStandAlone is for a word that would match by chance inside others: an identifier, or a very short one.
func mustStandAlone(word string) bool { return isIdentifier(word) || utf8.RuneCountInString(word) < 3 }

func hasWord(text, word []byte, alone bool) bool {
	for from := 0; ; {
		at := bytes.Index(text[from:], word)
		if at < 0 || !alone || standsAlone(text, from+at, from+at+len(word)) {
			return at >= 0
		}
		from += at + 1
	}
}

// withWord returns the passages that have one word of a query, in order.
func (x *Index) withWord(word string) []int32 {
	whole, partial := x.containing(word)
	if mustStandAlone(word) {
		return sortedSet(append(whole, x.covering(word)...))
	}
	return sortedSet(append(whole, partial...))
}

// beyondTitle returns the words that the title lacks. Those that it has count for every passage.
func (x *Index) beyondTitle(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return hasWord([]byte(x.title), []byte(word), mustStandAlone(word)) })
}

// withAllWords checks only the passages of the rarest word, so a common word costs nothing.
func (x *Index) withAllWords(words []string) []int32 {
	if words = x.beyondTitle(words); len(words) == 0 {
		return nil
	}
	rarest := x.rarest(words)
	passages := x.withDescendants(x.withWord(rarest))
	for _, word := range words {
		if word != rarest && len(passages) > 0 {
			passages = x.keepWithWord(passages, word)
		}
	}
	return passages
}

// keepWithWord keeps the passages that have a word, or stand under one that has it.
func (x *Index) keepWithWord(passages []int32, word string) []int32 {
	needle, alone, covering := []byte(word), mustStandAlone(word), x.covering(word)
	parentLacks := map[int32]bool{}
	var lacks func(i int32) bool
	lacks = func(i int32) bool {
		if _, isCovered := slices.BinarySearch(covering, i); isCovered || hasWord(x.foldedOf(i), needle, alone) {
			return false
		}
		parent := x.passages[i].parent
		if parent < 0 {
			return true
		}
		if _, known := parentLacks[parent]; !known {
			parentLacks[parent] = lacks(parent)
		}
		return parentLacks[parent]
	}
	return slices.DeleteFunc(passages, lacks)
}

// rarest counts in growing steps, so that it never has to count a common word to the end.
func (x *Index) rarest(words []string) string {
	for limit := 16; ; limit *= 8 {
		rarest, fewest := "", limit
		for _, word := range words {
			if count := len(x.suffixes.Lookup([]byte(word), fewest)); count < fewest {
				rarest, fewest = word, count
			}
		}
		if rarest != "" {
			return rarest
		}
	}
}

// withMostWords returns the passages that have more of the words than any other, and how many that is.
func (x *Index) withMostWords(words []string) (most int, passages []int32) {
	beyond := x.beyondTitle(words)
	inTitle := len(words) - len(beyond)
	// Usually the words that occur at all occur together, which is far quicker to check than to count.
	beyond = slices.DeleteFunc(beyond, func(word string) bool { return !x.has(word) && x.covering(word) == nil })
	if passages = x.withAllWords(beyond); len(passages) > 0 {
		return inTitle + len(beyond), passages
	}
	counts := make([]uint16, len(x.passages))
	for _, word := range beyond {
		for _, i := range x.withDescendants(x.withWord(word)) {
			if counts[i]++; int(counts[i]) > most {
				most, passages = int(counts[i]), passages[:0]
			}
			if int(counts[i]) == most {
				passages = append(passages, i)
			}
		}
	}
	if most == 0 && inTitle > 0 && len(x.passages) > 0 {
		passages = []int32{0}
	}
	return inTitle + most, sortedSet(passages)
}
