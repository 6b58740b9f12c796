package service

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"orgkb/handler/internal/agent"
	"orgkb/handler/internal/knowledge"
	"orgkb/handler/internal/search"
	"orgkb/handler/internal/store"
)

// Advisor serves an agent from its owner's library and their organization's.
type Advisor struct {
	visit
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
		first, last string // The states of the libraries.
		budget      agent.Budget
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
	k, err := a.knowledge(ctx, "context")
	if err != nil {
		return Context{}, err
	}
	key := blockKey{k.Libraries[0].State, k.Libraries[len(k.Libraries)-1].State, budget}
	result := Context{Block: store.Derive(a.service.store, key, func() *agent.Block { return k.Render(budget) })}
	if turn != nil {
		result.Relevant = k.Relevant(result.Block, turn.Question)
		result.Prompt = result.Block.Prompt(*turn, result.Relevant)
	}
	return result, nil
}

// Query answers a call of QueryKnowledge.
func (a *Advisor) Query(ctx context.Context, query agent.Query) (agent.Answer, error) {
	k, err := a.knowledge(ctx, "query")
	if err != nil {
		return agent.Answer{}, err
	}
	return k.Query(query)
}

// knowledge reads the libraries side by side, so that a turn waits for storage once.
func (a *Advisor) knowledge(ctx context.Context, action string) (agent.Knowledge, error) {
	owners := slices.Compact([]knowledge.Owner{a.owner.Organization(), a.owner})
	libraries := make([]*knowledge.Library, len(owners))
	var reads errgroup.Group
	for i, owner := range owners {
		var recent bool
		if libraries[i], recent = a.service.store.Recent(owner, a.MaxStale); recent {
			continue
		}
		reads.Go(func() (err error) {
			libraries[i], err = a.service.store.Read(ctx, owner)
			// A user cannot mend the organization's library, and must not lose their own with it.
			if knowledge.CodeOf(err) == knowledge.Damaged && owner.Scope() == knowledge.ScopeOrg {
				a.service.log.ErrorContext(ctx, "left out of the agent's knowledge", "library", owner.String(), "error", err.Error())
				libraries[i], err = knowledge.Unreadable(owner), nil
			}
			return err
		})
	}
	err := reads.Wait()
	if a.caller.App {
		a.audit(ctx, action, err)
	}
	return agent.Knowledge{Libraries: libraries, Index: a.service.index}, err
}

func (s *Service) index(article *knowledge.Article) *search.Index {
	return store.Derive(s.store, indexKey{article.Hash}, func() *search.Index { return search.NewIndex(article.Title, article.Content) })
}
