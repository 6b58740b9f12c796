package auth_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"orgkb/handler/internal/auth"
	"orgkb/handler/internal/knowledge"
)

type claims = map[string]any

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var keys = sync.OnceValue(func() [2]*rsa.PrivateKey {
	return [2]*rsa.PrivateKey{must(rsa.GenerateKey(rand.Reader, 2048)), must(rsa.GenerateKey(rand.Reader, 2048))}
})

// entra is the local issuer with a key to roll, a plug to pull and a clock to move.
type entra struct {
	t        *testing.T
	url      string
	verifier *auth.Verifier
	// key picks the published key. keyIssuer, if set, replaces that key's own issuer.
	key       atomic.Int32
	keyIssuer string
	down      atomic.Bool
	fetches   atomic.Int32
	ahead     atomic.Int64
}

func newEntra(t *testing.T, tenants ...string) *entra {
	e := &entra{t: t}
	server := httptest.NewServer(e)
	t.Cleanup(server.Close)
	e.url = server.URL
	e.verifier = must(auth.NewVerifier(auth.Config{
		Authority: e.url + "/", Tenants: tenants, Audience: auth.DevAudience,
		Now: func() time.Time { return time.Now().Add(time.Duration(e.ahead.Load())) },
	}))
	return e
}

func (e *entra) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/keys" {
		e.fetches.Add(1)
	}
	if e.down.Load() {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	answer := httptest.NewRecorder()
	e.issuer(int(e.key.Load())).ServeHTTP(answer, r)
	body := answer.Body.String()
	if r.URL.Path == "/keys" && e.keyIssuer != "" {
		body = strings.ReplaceAll(body, "{tenantid}", e.keyIssuer)
	}
	_, _ = io.WriteString(w, body)
}

func (e *entra) issuer(key int) auth.Issuer { return auth.Issuer{Authority: e.url, Key: keys()[key]} }

func (e *entra) sign(c claims) string { return must(e.issuer(0).Sign("me", c)) }

func (e *entra) expect(token string, want knowledge.Code, message string) {
	e.t.Helper()
	_, err := e.verifier.Verify(e.t.Context(), token)
	if knowledge.CodeOf(err) != want || err != nil && !strings.Contains(err.Error(), message) {
		e.t.Errorf("got %v, want %q with %q", err, want, message)
	}
}

var otherTenant = auth.DevObjectID("another tenant")

func TestAValidTokenGivesItsCallerInLowerCase(t *testing.T) {
	e := newEntra(t, auth.DevTenant, " "+strings.ToUpper(otherTenant))
	object := auth.DevObjectID("me")
	for range 2 {
		caller, err := e.verifier.Verify(t.Context(), e.sign(claims{"tid": otherTenant, "oid": strings.ToUpper(object), "scp": "a Knowledge.Read"}))
		if err != nil || caller.Tenant != otherTenant || caller.Object != object || !caller.HasScope(auth.ScopeRead) || caller.HasScope(auth.ScopeReadWrite) {
			t.Errorf("got %+v, %v", caller, err)
		}
	}
}

func TestEachClaimIsChecked(t *testing.T) {
	for _, tenants := range []string{auth.DevTenant, auth.AnyTenant} {
		e := newEntra(t, tenants)
		for message, c := range map[string]claims{
			"wrong audience": {"aud": "api://" + auth.DevAudience},
			"expired":        {"exp": time.Now().Add(-time.Minute).Unix()},
			"required claim": {"exp": nil},
			"not valid yet":  {"nbf": time.Now().Add(time.Minute).Unix()},
			"issuer":         {"iss": e.url + "/" + otherTenant + "/v2.0"},
			"version 1":      {"ver": "1.0", "iss": "https://sts.windows.net/" + auth.DevTenant + "/"},
			"object id":      {"oid": "../org"},
			"Personal":       {"tid": "9188040d-6c67-4c5b-b112-36a304b66dad"},
		} {
			e.expect(e.sign(c), knowledge.Unauthenticated, message)
		}
	}
}

func TestOnlyAnRS256SignatureByThePublishedKeyCounts(t *testing.T) {
	e := newEntra(t, auth.DevTenant)
	genuine, _, err := jwt.NewParser().ParseUnverified(e.sign(nil), jwt.MapClaims{})
	if err != nil {
		t.Fatal(err)
	}
	for method, key := range map[jwt.SigningMethod]any{
		jwt.SigningMethodNone:  jwt.UnsafeAllowNoneSignatureType,
		jwt.SigningMethodHS256: x509.MarshalPKCS1PublicKey(&keys()[0].PublicKey),
		jwt.SigningMethodRS512: keys()[0],
		jwt.SigningMethodRS256: keys()[1],
	} {
		forged := jwt.NewWithClaims(method, genuine.Claims)
		forged.Header["kid"] = genuine.Header["kid"]
		e.expect(must(forged.SignedString(key)), knowledge.Unauthenticated, "RS256")
	}
	e.expect("nonsense", knowledge.Unauthenticated, "not a JWT")
}

func TestAStrangersTenantCausesNoFetch(t *testing.T) {
	listed, open := newEntra(t, auth.DevTenant), newEntra(t, auth.AnyTenant)
	listed.expect(listed.sign(claims{"tid": otherTenant}), knowledge.Unauthenticated, "KB_TENANTS")
	open.expect(open.sign(claims{"tid": "../common"}), knowledge.Unauthenticated, "KB_TENANTS")
	if fetches := listed.fetches.Load() + open.fetches.Load(); fetches != 0 {
		t.Errorf("%d fetches", fetches)
	}
}

func TestOneTenantsKeyDoesNotSignForAnother(t *testing.T) {
	e := newEntra(t, auth.AnyTenant)
	e.keyIssuer = otherTenant
	e.expect(e.sign(claims{"tid": otherTenant}), "", "")
	e.expect(e.sign(nil), knowledge.Unauthenticated, "issuer")
}

func TestARememberedTokenStillExpires(t *testing.T) {
	e := newEntra(t, auth.DevTenant)
	token := e.sign(claims{"exp": time.Now().Add(time.Minute).Unix()})
	e.expect(token, "", "")
	e.ahead.Add(int64(2 * time.Minute))
	e.expect(token, knowledge.Unauthenticated, "expired")
}

func TestBadConfigurationNamesItsSetting(t *testing.T) {
	const entraURL = "https://login.microsoftonline.com"
	for setting, config := range map[string]auth.Config{
		"KB_AUTHORITY":      {Authority: "http://login.example.com", Tenants: []string{"*"}, Audience: auth.DevAudience},
		"KB_AUDIENCE":       {Authority: entraURL, Tenants: []string{"*"}, Audience: "api://" + auth.DevAudience},
		"KB_TENANTS is not": {Authority: entraURL, Audience: auth.DevAudience},
		"KB_TENANTS has":    {Authority: entraURL, Tenants: []string{auth.DevTenant, "*"}, Audience: auth.DevAudience},
	} {
		if _, err := auth.NewVerifier(config); err == nil || !strings.Contains(err.Error(), setting) {
			t.Errorf("%s: %v", setting, err)
		}
	}
}
