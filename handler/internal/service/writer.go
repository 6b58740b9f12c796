package service

import (
	"context"
	"fmt"

	"orgkb/handler/internal/knowledge"
	"orgkb/handler/internal/store"
)

// Writer changes one library for one caller.
type Writer struct {
	*Reader
}

// Create adds an article. A repeat with the same non-empty key returns the first one.
func (w *Writer) Create(ctx context.Context, edit knowledge.Edit, idempotencyKey string) (*knowledge.Article, error) {
	text, err := knowledge.NewText(edit)
	if err != nil {
		return nil, err
	}
	key := store.NewKey(idempotencyKey, "create", text.Title, string(text.Category), text.Content, fmt.Sprint(text.Active, text.Reference))
	return only(w.write(ctx, key, func(*knowledge.Library) (knowledge.Change, error) {
		return knowledge.Change{Put: []knowledge.Put{{Text: text}}}, nil
	}))
}

// Update changes the fields that the edit sets.
func (w *Writer) Update(ctx context.Context, id string, edit knowledge.Edit, expected knowledge.Precondition) (*knowledge.Article, error) {
	return only(w.write(ctx, store.Key{}, func(library *knowledge.Library) (knowledge.Change, error) {
		if err := expected.Check(library, id); err != nil {
			return knowledge.Change{}, err
		}
		article, err := library.Find(id)
		if err != nil {
			return knowledge.Change{}, err
		}
		text, err := article.With(edit)
		return knowledge.Change{Put: []knowledge.Put{{ID: id, Text: text}}}, err
	}))
}

// Delete removes an article for good.
func (w *Writer) Delete(ctx context.Context, id string, expected knowledge.Precondition) error {
	return w.service.store.Delete(ctx, w.owner, id, expected)
}

func (w *Writer) write(ctx context.Context, key store.Key, plan func(*knowledge.Library) (knowledge.Change, error)) ([]*knowledge.Article, error) {
	return w.service.store.Write(ctx, w.owner, store.Write{UserID: w.caller.Object, Key: key, Plan: plan})
}

func only(articles []*knowledge.Article, err error) (*knowledge.Article, error) {
	if err != nil {
		return nil, err
	}
	return articles[0], nil
}
