package auth_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"orgkb/handler/internal/auth"
	"orgkb/handler/internal/knowledge"
)

func (e *entra) wait(d time.Duration) { e.ahead.Add(int64(d)) }

func (e *entra) lasting(key int) string {
	return must(e.issuer(key).Sign("me", claims{"exp": time.Now().Add(100 * time.Hour).Unix()}))
}

func (e *entra) unknownKey(n int) string {
	token := jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.MapClaims{"tid": auth.DevTenant})
	token.Header["kid"] = fmt.Sprint(n)
	return must(token.SigningString()) + ".AAAA"
}

func TestARolledKeyWorksAtOnceAndEndsTheOldOne(t *testing.T) {
	e := newEntra(t, auth.DevTenant)
	old := e.lasting(0)
	e.expect(old, "", "")
	e.key.Store(1)
	e.expect(e.lasting(1), "", "")
	e.expect(old, knowledge.Unauthenticated, "does not publish")
}

func TestAWithdrawnKeyEndsWithTheHourlyRefresh(t *testing.T) {
	e := newEntra(t, auth.DevTenant)
	old := e.lasting(0)
	e.expect(old, "", "")
	e.key.Store(1)
	e.wait(time.Hour)
	for ctx := t.Context(); ; time.Sleep(time.Millisecond) { // The refresh runs behind the requests.
		if _, err := e.verifier.Verify(ctx, old); err != nil {
			break
		}
	}
	e.expect(old, knowledge.Unauthenticated, "does not publish")
}

func TestAnUnreachableIssuerIsAnOutageAndNotABadToken(t *testing.T) {
	e := newEntra(t, auth.DevTenant)
	token := e.lasting(0)
	e.down.Store(true)
	for range 20 {
		e.expect(token, knowledge.Unavailable, "cannot be reached")
	}
	if e.fetches.Load() > 2 {
		t.Errorf("%d fetches", e.fetches.Load())
	}
	e.down.Store(false)
	e.wait(5 * time.Second)
	e.expect(token, "", "")

	// The last good keys serve for a day.
	e.down.Store(true)
	e.wait(23 * time.Hour)
	e.expect(token, "", "")
	e.expect(e.lasting(1), knowledge.Unavailable, "cannot be reached")
	e.expect(token, "", "")
	e.wait(time.Hour)
	e.expect(token, knowledge.Unavailable, "cannot be reached")
}

func TestAFloodOfUnknownKeyIDsCostsOneFetchInFiveMinutes(t *testing.T) {
	e := newEntra(t, auth.DevTenant)
	good := e.lasting(0)
	e.expect(good, "", "")
	for period := range int32(2) {
		var flood sync.WaitGroup
		for n := range 300 {
			flood.Go(func() {
				e.expect(e.unknownKey(n), knowledge.Unauthenticated, "does not publish")
				e.expect(good, "", "")
			})
		}
		if flood.Wait(); e.fetches.Load() != 2+period {
			t.Fatalf("%d fetches", e.fetches.Load())
		}
		e.wait(5 * time.Minute)
	}
}
