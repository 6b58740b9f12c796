package service

import (
	"context"
	"time"

	"orgkb/handler/internal/agent"
	"orgkb/handler/internal/knowledge"
	"orgkb/handler/internal/search"
	"orgkb/handler/internal/store"
)

// Advisor serves one user's agent.
type Advisor struct {
	service *Service
	owner   knowledge.Owner
	// MaxStale lets an answer come from memory that was checked against storage this recently.
	MaxStale time.Duration
}

// Context is BuildContext's result. Relevant and Prompt are empty without a turn.
type Context struct {
	*agent.Block
	Relevant, Prompt string
}

// The keys of what is derived from articles and cached beside them.
type (
	blockKey struct {
		state  string
		budget agent.Budget
	}
	indexKey struct{ articleHash string }
)

// BuildContext returns the block and, given a turn, the prompt for it. Without a budget, every personal
// article is shown and the total limit caps the rest.
func (a *Advisor) BuildContext(ctx context.Context, budgetChars *int, turn *agent.Turn) (Context, error) {
	budget := agent.Budget{Chars: a.service.store.Limits().MaxTotalChars, SparePersonal: true}
	if budgetChars != nil {
		if budget = (agent.Budget{Chars: *budgetChars}); budget.Chars < 0 {
			return Context{}, knowledge.Errorf(knowledge.InvalidRequest, "budget is %d. Give a number of characters, 0 or more.", budget.Chars)
		}
	}
	k, err := a.knowledge(ctx)
	if err != nil {
		return Context{}, err
	}
	result := Context{Block: store.Derive(a.service.store, blockKey{k.Libraries[0].State, budget}, func() *agent.Block { return k.Render(budget) })}
	if turn != nil {
		result.Relevant = k.Relevant(result.Block, turn.Question)
		result.Prompt = result.Block.Prompt(*turn, result.Relevant)
	}
	return result, nil
}

// Query answers a call of QueryKnowledge.
func (a *Advisor) Query(ctx context.Context, query agent.Query) (agent.Answer, error) {
	k, err := a.knowledge(ctx)
	if err != nil {
		return agent.Answer{}, err
	}
	return k.Query(query)
}

func (a *Advisor) knowledge(ctx context.Context) (agent.Knowledge, error) {
	library, ok := a.service.store.Recent(a.owner, a.MaxStale)
	var err error
	if !ok {
		library, err = a.service.store.Read(ctx, a.owner)
	}
	return agent.Knowledge{Libraries: []*knowledge.Library{library}, Index: a.service.index}, err
}

func (s *Service) index(article *knowledge.Article) *search.Index {
	return store.Derive(s.store, indexKey{article.Hash}, func() *search.Index { return search.NewIndex(article.Title, article.Content) })
}
