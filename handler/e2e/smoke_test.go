package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"orgkb/handler/internal/auth"
)

func TestMakeSmokePassesAgainstThePackageAndDevAndLeavesNothing(t *testing.T) {
	t.Parallel()
	p, token := startPackage(t, azuriteStorage(t)), tokenFor("me")
	printed, err := output(root, "env", "KB_TOKEN="+token, "make", "smoke", "URL="+p.url+"/")
	says(t, true, "ok    The context has it", "ok    MCP clients")(printed, err)
	if strings.Contains(printed, token) {
		t.Error("it printed the token")
	}
	p.call(token, "GET", "/api/knowledge", nil).is(t, 200, `"articles":[]`)

	dev := start(t, command(folderStorage(t), binary(), "dev"))
	says(t, true, "ok    The article is gone")(newAzure(t).script(nil, "smoke.sh", dev.url))
}

// refuse makes storage answer as Azure does, so many times.
func (p *proxy) refuse(times int64, status int, code string) {
	var calls atomic.Int64
	p.fault.Store(new(fault(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if calls.Add(1) > times {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("X-Ms-Error-Code", code)
		w.WriteHeader(status)
	})))
}

// inFrontOf stands in for the platform, which answers one path itself.
func inFrontOf(t *testing.T, p *process, path string, status int, body string) string {
	forward := httputil.NewSingleHostReverseProxy(must(url.Parse(p.url)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != path {
			forward.ServeHTTP(w, r)
			return
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestSmokeNamesTheLikelyCause(t *testing.T) {
	t.Parallel()
	az, storage, mine := newAzure(t), newProxy(t), tokenFor("me")
	p := startPackage(t, blobStorage(storage.url, "smoke"))
	fails := func(cause, address, token string) {
		t.Helper()
		says(t, false, "FAIL", cause)(az.script([]string{"KB_TOKEN=" + token}, "smoke.sh", address))
	}
	signed := func(claim, value string) string {
		return must(issuer().Sign("me", object{"scp": auth.ScopeReadWrite, claim: value}))
	}
	fails("Wrong audience", p.url, signed("aud", myID))
	fails("another tenant", p.url, signed("tid", myID))
	fails("Knowledge.ReadWrite", p.url, signed("scp", auth.ScopeRead))
	fails("AADSTS50105", p.url, "")
	fails("not orgkb's", inFrontOf(t, p, "/api/config", 200, `{"scope": "https://management.invalid/.default"}`), "")
	fails("Plain http", "http://localhost.invalid", mine)
	fails("App Service Authentication", inFrontOf(t, p, "/api/health", 401, ""), mine)
	fails("package is missing", inFrontOf(t, p, "/api/health", 404, ""), mine)
	fails("does not start", inFrontOf(t, p, "/api/context", 502, ""), mine)
	p.call(mine, "GET", "/api/knowledge", nil).is(t, 200, `"articles":[]`)

	for code, cause := range map[string]string{"AuthorizationPermissionMismatch": "no role on the storage", "AuthorizationFailure": "network rules", "ContainerNotFound": "restore it"} {
		storage.refuse(always, 403, code)
		fails(cause, p.url, mine)
	}
	storage.refuse(2, 403, "AuthorizationPermissionMismatch")
	says(t, true, "wait  It takes the token")(az.script([]string{"KB_TOKEN=" + mine, "KB_SMOKE_TRIES=3"}, "smoke.sh", p.url))

	full := startPackage(t, append(folderStorage(t), "KB_MAX_TOTAL_CHARS=5"))
	fails("too full", full.url, mine)
	full.kill()
	fails("Nothing answers", full.url, mine)
	fails("cannot reach Entra", startPackage(t, append(folderStorage(t), "KB_AUTHORITY="+p.url)).url, mine)
}
