package service

import (
	"context"

	"orgkb/handler/internal/auth"
	"orgkb/handler/internal/knowledge"
)

// Reader reads one library for one caller.
type Reader struct {
	service  *Service
	caller   auth.Caller
	owner    knowledge.Owner
	canWrite bool
}

// CanWrite reports whether the caller could also get a Writer.
func (r *Reader) CanWrite() bool { return r.canWrite }

// Limits returns the library's limits.
func (r *Reader) Limits() knowledge.Limits { return r.service.store.Limits() }

// List returns the library.
func (r *Reader) List(ctx context.Context) (*knowledge.Library, error) {
	return r.service.store.ReadThoroughly(ctx, r.owner)
}

// Get returns one article.
func (r *Reader) Get(ctx context.Context, id string) (*knowledge.Article, error) {
	library, err := r.service.store.Read(ctx, r.owner)
	if err != nil {
		return nil, err
	}
	return library.Find(id)
}
