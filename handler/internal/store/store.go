// Package store keeps libraries in a bucket that any number of instances share.
//
// A library's index is its commit point and carries the last change in full, so
// anyone can finish the work of a writer that died. docs/design.md has the reasoning.
package store

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/sync/errgroup"

	"orgkb/handler/internal/bucket"
	"orgkb/handler/internal/knowledge"
)

const (
	// Storage trouble is answered within 10 s, counted from the call to the store.
	readTimeout   = 8 * time.Second
	commitTimeout = 8 * time.Second
	finishTimeout = 9500 * time.Millisecond

	// parallelCalls lets a full library load in one round trip.
	parallelCalls = 32

	defaultCacheBytes = 48 << 20
)

// Options configure a Store.
type Options struct {
	Limits knowledge.Limits
	// CacheBytes bounds the libraries in memory and all that is derived from them. Zero means 48 MiB.
	CacheBytes uint64
	// Exclusive says that no other process writes the bucket, so memory is always current.
	Exclusive bool
	// Log hears of work that was left for the next writer. Nil discards it.
	Log *slog.Logger
}

// Store reads and writes libraries. It checks limits, not permissions.
type Store struct {
	bucket  bucket.Bucket
	options Options
	// cache holds a *snapshot under each knowledge.Owner, and Derive's values under their keys.
	cache *otter.Cache[any, Sized]

	mu    sync.Mutex
	desks map[knowledge.Owner]*desk
}

// New returns a Store without calling the bucket.
func New(b bucket.Bucket, options Options) *Store {
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	return &Store{
		bucket:  b,
		options: options,
		desks:   map[knowledge.Owner]*desk{},
		cache: otter.Must(&otter.Options[any, Sized]{
			MaximumWeight: cmp.Or(options.CacheBytes, defaultCacheBytes),
			Weigher:       func(_ any, value Sized) uint32 { return uint32(value.Bytes() + entryOverhead) },
			// Evicting on the caller's goroutine keeps the bound when entries arrive fast.
			Executor: func(evict func()) { evict() },
		}),
	}
}

// Limits returns the limits of each library.
func (s *Store) Limits() knowledge.Limits { return s.options.Limits }

// Sized is a value that knows roughly how much memory it holds.
type Sized interface{ Bytes() int }

// entryOverhead is what a key and the cache's bookkeeping take.
const entryOverhead = 400

// Derive returns what build gives, computing it once for as long as the cache has room for it.
// The key must determine the value, and be of a type that is private to the caller.
func Derive[K comparable, V Sized](s *Store, key K, build func() V) V {
	value, err := s.cache.Get(context.Background(), key, otter.LoaderFunc[any, Sized](func(context.Context, any) (Sized, error) {
		return build(), nil
	}))
	if err != nil { // The cache turns another caller's panic into an error.
		panic(err)
	}
	return value.(V)
}

// inParallel calls do for every item, also after one has failed, and returns the first error.
func inParallel[T any](items []T, do func(i int, item T) error) error {
	var group errgroup.Group
	group.SetLimit(parallelCalls)
	for i, item := range items {
		group.Go(func() error { return do(i, item) })
	}
	return group.Wait()
}

const (
	readAdvice  = "Try again in a few seconds."
	writeAdvice = "The change may or may not have been saved. Repeat it in a few seconds; an Idempotency-Key makes that safe for a create or an import."
)

// explain gives a failure of storage its code, and leaves other errors as they are.
func explain(err error, advice string) error {
	if _, known := errors.AsType[*knowledge.Error](err); known || err == nil {
		return err
	}
	if refusal, ok := errors.AsType[bucket.Refusal](err); ok {
		return knowledge.Errorf(knowledge.Unavailable, "Storage is unavailable: %s. %s", refusal, advice).Because(err)
	}
	return knowledge.Errorf(knowledge.Unavailable, "Storage is unavailable. %s", advice).Because(err)
}
