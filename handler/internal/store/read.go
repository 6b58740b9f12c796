package store

import (
	"context"
	"time"

	"orgkb/handler/internal/knowledge"
)

// maxFlights bounds the reads of one library that are under way at once.
// With two, one slow read does not hold up everyone.
const maxFlights = 2

// Recent returns the library if memory has it and it was checked within maxStale. It makes no storage call.
func (s *Store) Recent(owner knowledge.Owner, maxStale time.Duration) (*knowledge.Library, bool) {
	cached := s.cached(owner)
	if cached.whole() && (s.options.Exclusive && !cached.doubted.Load() || time.Since(*cached.checked.Load()) < maxStale) {
		return cached.library, true
	}
	return nil, false
}

// Read returns the library with every write that was acknowledged before the call, on any instance.
func (s *Store) Read(ctx context.Context, owner knowledge.Owner) (*knowledge.Library, error) {
	if library, ok := s.Recent(owner, 0); ok {
		return library, nil
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	f := s.board(owner)
	select {
	case <-f.landed:
		if f.err != nil {
			return nil, explain(f.err, readAdvice)
		}
		return f.snapshot.library, nil
	case <-ctx.Done():
		return nil, explain(ctx.Err(), readAdvice)
	}
}

// ReadThoroughly is Read, but before it calls a library empty it spends a listing on looking for a lost index.
func (s *Store) ReadThoroughly(ctx context.Context, owner knowledge.Owner) (*knowledge.Library, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	if library, err := s.Read(ctx, owner); err != nil || len(library.Sizes) > 0 {
		return library, err
	}
	d := s.enter(owner)
	defer d.leave()
	current, err := d.refreshThoroughly(ctx)
	if err != nil {
		return nil, explain(err, readAdvice)
	}
	return current.library, nil
}

// flight is one read of storage that several requests share.
type flight struct {
	landed   chan struct{}
	snapshot *snapshot
	err      error
}

// board returns a read that has not begun yet. One that is under way could miss a write
// that was acknowledged just before this request arrived.
func (s *Store) board(owner knowledge.Owner) *flight {
	d := s.enter(owner)
	defer d.leave()
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.boarding == nil {
		d.boarding = &flight{landed: make(chan struct{})}
		if d.flying < maxFlights {
			d.flying++
			go s.enter(owner).fly()
		}
	}
	return d.boarding
}

// fly makes reads for as long as requests wait for one. They belong to no request, so none can cancel them.
func (d *desk) fly() {
	defer d.leave()
	for f := d.takeOff(); f != nil; f = d.takeOff() {
		ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
		f.snapshot, f.err = d.refresh(ctx)
		cancel()
		close(f.landed)
	}
}

func (d *desk) takeOff() *flight {
	d.mu.Lock()
	defer d.mu.Unlock()
	f := d.boarding
	if d.boarding = nil; f == nil {
		d.flying--
	}
	return f
}
