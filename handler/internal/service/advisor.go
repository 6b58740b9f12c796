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
	blockKey struct{ state string }
	indexKey struct{ articleHash string }
)

// BuildContext returns the block and, given a turn, the prompt for it.
func (a *Advisor) BuildContext(ctx context.Context, turn *agent.Turn) (Context, error) {
	k, err := a.knowledge(ctx)
	if err != nil {
		return Context{}, err
	}
	result := Context{Block: store.Derive(a.service.store, blockKey{k.Libraries[0].State}, k.Render)}
	if turn != nil {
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
