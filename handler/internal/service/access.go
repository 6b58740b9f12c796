// Package service is what callers can do, whichever protocol they speak.
//
// This file decides every permission. An operation is a method of Reader, Writer or Advisor,
// and the only way to one of those is through the checks here.
package service

import (
	"sync"

	"orgkb/handler/internal/auth"
	"orgkb/handler/internal/knowledge"
	"orgkb/handler/internal/store"
)

// Service guards a store.
type Service struct {
	store      *store.Store
	converting sync.Mutex
}

// New returns a Service over the store.
func New(s *store.Store) *Service { return &Service{store: s} }

// Call says who is asking.
type Call struct {
	Caller auth.Caller
	// OnBehalfOf is the X-Knowledge-User header, or nil without one.
	OnBehalfOf *string
}

// Reader admits a caller to reading their library.
func (s *Service) Reader(call Call) (*Reader, error) {
	caller := call.Caller
	if call.OnBehalfOf != nil {
		return nil, forbid("This token cannot act for another user. Leave out X-Knowledge-User.")
	}
	if !caller.HasScope(auth.ScopeRead) && !caller.HasScope(auth.ScopeReadWrite) {
		return nil, forbid("The token has neither the scope %s nor %s. Send an access token with one of them, not an ID token.", auth.ScopeRead, auth.ScopeReadWrite)
	}
	owner, err := knowledge.ParseOwner(caller.Tenant + "/" + caller.Object)
	return &Reader{service: s, caller: caller, owner: owner, canWrite: caller.HasScope(auth.ScopeReadWrite)}, err
}

// Writer admits a caller to changing their library.
func (s *Service) Writer(call Call) (*Writer, error) {
	reader, err := s.Reader(call)
	if err != nil {
		return nil, err
	}
	if !reader.canWrite {
		return nil, forbid("The token can only read. Ask for the scope %s.", auth.ScopeReadWrite)
	}
	return &Writer{reader}, nil
}

// Advisor admits a caller to contexts and queries.
func (s *Service) Advisor(call Call) (*Advisor, error) {
	reader, err := s.Reader(call)
	if err != nil {
		return nil, err
	}
	return &Advisor{service: s, owner: reader.owner}, nil
}

func forbid(format string, args ...any) error {
	return knowledge.Errorf(knowledge.Forbidden, format, args...)
}
