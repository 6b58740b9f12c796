package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// readmeCommands returns the README's shell blocks that use curl, aimed at a process.
func readmeCommands(p *process) (blocks []string) {
	readme := string(must(os.ReadFile(filepath.Join(root, "README.md"))))
	for _, match := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(readme, -1) {
		if strings.Contains(match[1], "curl") {
			blocks = append(blocks, strings.ReplaceAll(match[1], "http://127.0.0.1:7071", p.url))
		}
	}
	return blocks
}

func TestTheREADMEsCommandsSaveTheExamplesAndTheyOutliveAKill(t *testing.T) {
	for name, storage := range map[string][]string{"folder": folderStorage(t), "azurite": azuriteStorage(t)} {
		t.Run(name, func(t *testing.T) {
			first := start(t, command(storage, binary(), "dev"))
			printed := must(output(root, "bash", "-ec", strings.Join(readmeCommands(first), "")))
			if strings.Contains(printed, `"error"`) || !strings.Contains(printed, "[END ORGANIZATIONAL KNOWLEDGE]") || !strings.Contains(printed, `"matches"`) {
				t.Fatal(printed)
			}
			before := checkExamples(t, first)
			first.kill()
			if after := checkExamples(t, start(t, command(storage, binary(), "dev"))); after != before {
				t.Errorf("the context changed from\n%s\nto\n%s", before, after)
			}
		})
	}
}

func checkExamples(t *testing.T, p *process) (context string) {
	token := p.call("", "GET", "/dev/token?user=me", nil).is(t, 200).body
	block := p.call(token, "GET", "/api/context", nil, "Accept", "text/plain")
	for file, search := range map[string]string{
		"subscriptions": "patient portal", "cost-centres": "CC-1000", "grouping": "sandbox", "fiscal-year": "fiscal year", "threshold": "westeurope",
	} {
		var example struct{ Content string }
		if err := json.Unmarshal(must(os.ReadFile(filepath.Join(root, "docs/examples/articles", file+".json"))), &example); err != nil {
			t.Fatal(err)
		}
		block.is(t, 200, example.Content)
		p.call(token, "POST", "/api/query", object{"mode": "search", "param": search}).is(t, 200, string(must(json.Marshal(example.Content))))
	}
	return block.body
}
