package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"orgkb/handler/internal/benchtest"
)

type bearer string

func (token bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(token))
	return httpClient.Transport.RoundTrip(r)
}

// Both servers hold the same 5,000 subscriptions in local files, and one client asks them in turn.
func BenchmarkMCPSearch(b *testing.B) {
	csv, entities := []byte("subscription_id,application,tier,owner\n"), []byte(nil)
	for i := range 5_000 {
		id, application := fmt.Sprintf("%08d-7b4d-4e21-9a55-0c1d2e3f4a5b", i), fmt.Sprintf("Application %04d", i/3)
		csv = fmt.Appendf(csv, "%s,%s,1,Team %d\n", id, application, i%40)
		entity := object{"type": "entity", "name": id, "entityType": "subscription", "observations": []string{application, "tier 1", fmt.Sprint("Team ", i%40)}}
		entities = append(append(entities, must(json.Marshal(entity))...), '\n')
	}
	p, token := serve(b, folderStorage(b)), tokenFor("me")
	p.call(token, "POST", "/api/knowledge/import?filename=a.csv&oversize=reference", string(csv)).is(b, 201)
	file := filepath.Join(b.TempDir(), "memory.jsonl")
	must(0, os.WriteFile(file, entities, 0o600))

	searching := func(transport mcp.Transport, tool string, arguments func(string) object) func() {
		session := must(mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(b.Context(), transport, nil))
		b.Cleanup(func() { session.Close() })
		n := 0
		return func() {
			n += 3
			name := fmt.Sprintf("Application %04d", n)
			result := must(session.CallTool(b.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments(name)}))
			if text := result.Content[0].(*mcp.TextContent).Text; strings.Count(text, name) != 3 {
				b.Fatal(text)
			}
		}
	}
	memoryServer := filepath.Join(root, "infra/mcp-baseline/node_modules/.bin/mcp-server-memory")
	times := benchtest.Medians(300,
		searching(&mcp.StreamableClientTransport{Endpoint: p.url + "/mcp", HTTPClient: &http.Client{Transport: bearer(token)}},
			"QueryKnowledge", func(name string) object { return object{"mode": "search", "param": name} }),
		searching(&mcp.CommandTransport{Command: command([]string{"MEMORY_FILE_PATH=" + file}, memoryServer)},
			"search_nodes", func(name string) object { return object{"query": name} }))
	benchtest.AtLeast(b, "MCP search, times faster than server-memory", benchtest.Ratio(times[1], times[0]), 3, 3, times)
}
