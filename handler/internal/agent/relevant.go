package agent

import (
	"fmt"
	"slices"
	"strings"

	"orgkb/handler/internal/knowledge"
	"orgkb/handler/internal/search"
)

const (
	relevantChars = 4_000
	// lookupChars is how much of a question is looked up. More than that is a pasted document.
	lookupChars = 20_000
	// A mention with more passages than broadMention, such as a region, only narrows down a more specific one,
	// unless the two are peers with no passage in common.
	broadMention = 60

	relevantStart = "[RELEVANT KNOWLEDGE — What the question mentions, from articles that the knowledge block only lists.]\n"
	relevantEnd   = "[END RELEVANT KNOWLEDGE]"
	leftOutLine   = "Further matches that are left out: %s. QueryKnowledge finds them.\n"
)

// Relevant returns the rows and paragraphs of the block's deferred articles that a question mentions, or "".
func (k Knowledge) Relevant(block *Block, question string) string {
	articles := slices.DeleteFunc(k.byPrecedence(), func(a *knowledge.Article) bool { return !slices.Contains(block.Deferred, Ref{a.ID, a.Scope}) })
	if len(articles) == 0 {
		return ""
	}
	indexes := k.indexes(articles)
	mentions := search.Mentions(indexes, search.Prefix(question, lookupChars))
	if len(mentions) == 0 {
		return ""
	}
	groups, total := mostSpecificFirst(mentions)
	for room := relevantChars - len(relevantStart+leftOutLine+relevantEnd) - len("1,000,000"); ; {
		text := renderRelevant(articles, indexes, groups, total, room)
		over := knowledge.Chars(text) - relevantChars
		if over <= 0 {
			return text
		}
		room -= over // Escapes made it longer.
	}
}

// mostSpecificFirst returns each mention's passages that are worth showing, and counts all that are mentioned.
func mostSpecificFirst(mentions []search.Mention) (groups [][]search.Hit, total int) {
	for n, mention := range mentions {
		var shared, rest []search.Hit
		broad := n > 0 && len(mention.Hits) > broadMention
		narrows := broad && !slices.ContainsFunc(mentions[:n], mention.IsPeerOf)
		for _, hit := range mention.Hits {
			has := func(other search.Mention) bool { return other.Has(hit) }
			if slices.ContainsFunc(mentions[:n], has) {
				narrows = broad
				continue
			}
			if total++; narrows {
				continue
			}
			if slices.ContainsFunc(mentions[n+1:], has) {
				shared = append(shared, hit)
			} else {
				rest = append(rest, hit)
			}
		}
		if hits := slices.Concat(shared, rest); len(hits) > 0 && !narrows {
			groups = append(groups, hits)
		}
	}
	return groups, total
}

func renderRelevant(articles []*knowledge.Article, indexes []*search.Index, groups [][]search.Hit, leftOut, room int) string {
	const mostMisses = 20
	excerpts, misses := make([]*search.Excerpt, len(articles)), 0
	var order []int
	add := func(hit search.Hit) bool {
		excerpt, title := excerpts[hit.Article], 0
		if excerpt == nil {
			excerpt, title = indexes[hit.Article].NewExcerpt(), knowledge.Chars(titleLine(articles[hit.Article]))+1
		}
		before := excerpt.Chars()
		if !excerpt.Add(hit.Passage, before+room-title) {
			return false
		}
		if title > 0 {
			excerpts[hit.Article], order = excerpt, append(order, hit.Article)
		}
		room, leftOut = room-title-(excerpt.Chars()-before), leftOut-1
		return true
	}
	// Each mention first gets an equal share of what those before it left. What is then still free goes to the most specific.
	var waiting []search.Hit
	for n, hits := range groups {
		for others := room - room/(len(groups)-n); len(hits) > 0 && room > others && add(hits[0]); {
			hits = hits[1:]
		}
		waiting = append(waiting, hits...)
	}
	for ; len(waiting) > 0 && misses < mostMisses; waiting = waiting[1:] {
		if !add(waiting[0]) {
			misses++
		}
	}
	var text strings.Builder
	text.WriteString(relevantStart)
	for _, n := range order {
		text.WriteString(titleLine(articles[n]) + escape(excerpts[n].String()) + "\n")
	}
	if leftOut > 0 {
		fmt.Fprintf(&text, leftOutLine, knowledge.Number(leftOut))
	}
	return text.String() + relevantEnd
}
