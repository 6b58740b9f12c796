package importer

import (
	"fmt"
	"slices"
	"strings"

	"orgkb/handler/internal/knowledge"
	"orgkb/handler/internal/search"
)

// explainSize rewrites a limit's refusal in the terms of the file: how much of it would fit, and what the choices are.
func (p *plan) explainSize(refusal error, texts []knowledge.Text) error {
	kept := knowledge.Change{Delete: slices.Clone(p.change.Delete)}
	if p.heir != nil {
		kept.Delete = append(kept.Delete, p.heir.ID)
	}
	used, limits, code := p.library.UsageAfter(kept), p.limits, knowledge.CodeOf(refusal)
	var all strings.Builder
	for _, text := range texts {
		if code != knowledge.ArticleTooLong || all.Len() == 0 && knowledge.Chars(text.Content) > limits.MaxArticleChars {
			all.WriteString(text.Content + "\n")
		}
	}
	content := strings.TrimSuffix(all.String(), "\n")

	room, limit, choices := 0, "", "Use replace= to put it in the place of older articles, columns= to keep less, or oversize=reference to have it looked up."
	switch code {
	case knowledge.ArticleTooLong:
		room, limit = limits.MaxArticleChars, "an article holds "+knowledge.Number(limits.MaxArticleChars)
		choices = "Use oversize=split to make several articles, oversize=reference to keep it whole and have the agent look rows up, or columns= to keep less."
	case knowledge.TotalLimit:
		room = max(0, limits.MaxTotalChars-used.TotalChars)
		limit = fmt.Sprintf("the library has room for %s of its %s", knowledge.Number(room), knowledge.Number(limits.MaxTotalChars))
	case knowledge.ReferenceLimit:
		room = max(0, limits.MaxReferenceChars-used.ReferenceChars)
		limit = fmt.Sprintf("reference articles have room for %s of their %s", knowledge.Number(room), knowledge.Number(limits.MaxReferenceChars))
		choices = "Use columns= to keep less, or replace= to put it in the place of an older article."
	default:
		free := max(0, limits.MaxArticles-used.Articles)
		room = min(free*limits.MaxArticleChars, max(0, limits.MaxTotalChars-used.TotalChars))
		limit = fmt.Sprintf("needs %s of the library's %s articles, of which %s are free", knowledge.Number(len(p.change.Put)), knowledge.Number(limits.MaxArticles), knowledge.Number(free))
	}
	return knowledge.Errorf(code, "The file makes %s characters, and %s.%s %s", knowledge.Number(knowledge.Chars(content)), limit, rowsThatFit(content, room), choices)
}

func rowsThatFit(content string, room int) string {
	rows := search.Parse(content).Rows()
	if rows == 0 {
		return ""
	}
	start := search.Prefix(content, room)
	return fmt.Sprintf(" %s of its %s rows would fit.", knowledge.Number(search.Parse(start[:strings.LastIndex(start, "\n")+1]).Rows()), knowledge.Number(rows))
}
