package e2e

import (
	"bufio"
	"errors"
	"os"
	"strings"
	"testing"
)

func TestOnlyDevIssuesTokensAndOnlyToLoopback(t *testing.T) {
	dev := start(t, command(folderStorage(t), binary(), "dev"))
	token := dev.call("", "GET", "/dev/token?user=me", nil, "Host", "localhost:1").is(t, 200).body
	dev.call(token, "GET", "/api/knowledge", nil).is(t, 200)
	dev.call("", "GET", "/dev/token", nil).is(t, 400, "user=NAME")
	dev.call("", "GET", "/dev/token?user=me", nil, "Host", "127.0.0.1.example.com").is(t, 403, "forbidden")
	for origin, allowed := range map[string]string{"http://localhost:5173": "http://localhost:5173", "https://localhost.example.com": "", "null": ""} {
		if got := dev.call("", "GET", "/dev/token?user=me", nil, "Origin", origin).header.Get("Access-Control-Allow-Origin"); got != allowed {
			t.Errorf("%s may read a token as %q", origin, got)
		}
	}

	production := serve(t, folderStorage(t))
	production.call("", "GET", "/dev/token?user=me", nil).is(t, 404)
	production.call(token, "GET", "/api/knowledge", nil).is(t, 401)
}

func TestServeRefusesBadSettingsAndNamesThem(t *testing.T) {
	taken := folderStorage(t)
	serve(t, taken)
	for message, settings := range map[string][]string{
		"0 are set":                  nil,
		"2 are set":                  append(folderStorage(t), "KB_BLOB_CONNECTION_STRING=UseDevelopmentStorage=true"),
		"KB_BLOB_CONNECTION_STRING":  {"KB_BLOB_CONNECTION_STRING=nonsense"},
		"KB_BLOB_ENDPOINT must":      {"KB_BLOB_ENDPOINT=myaccount"},
		`KB_MAX_ARTICLES is "1,000"`: append(folderStorage(t), "KB_MAX_ARTICLES=1,000"),
		"KB_TENANTS is not set":      append(folderStorage(t), "KB_TENANTS="),
		"another orgkb process":      taken,
	} {
		if printed, err := command(trusting(settings), binary(), "serve").CombinedOutput(); err == nil || !strings.Contains(string(printed), message) {
			t.Errorf("want a failure with %q, got %v: %s", message, err, printed)
		}
	}
}

func TestGoInstallAloneGivesTheAPIAndAPageThatSaysHowToBuildTheRest(t *testing.T) {
	source, bin := t.TempDir(), t.TempDir()
	must(output(root, "sh", "-c", `tar -c --exclude node_modules --exclude built go.mod go.sum handler | tar -x -C "$0"`, source))
	must(output(source, "env", "GOBIN="+bin, "CGO_ENABLED=0", "go", "install", "-trimpath", "./handler/cmd/orgkb"))
	p := start(t, command(folderStorage(t), bin+"/orgkb", "dev"))
	p.call("", "GET", "/", nil).is(t, 200, "make build")
	token := p.call("", "GET", "/dev/token?user=me", nil).body
	p.create(t, token, "installed")
	p.call(token, "GET", "/api/context", nil).is(t, 200, "installed")
}

func TestAzuriteSavesItsBlobsAtCtrlC(t *testing.T) {
	folder, token := t.TempDir(), tokenFor("me")
	for _, holds := range []string{`"context":""`, "kept"} {
		azurite := command(nil, "node", root+"/infra/azurite/azurite.cjs", "--blobPort", "0", "--location", folder)
		lifeline, printed := must(azurite.StdinPipe()), bufio.NewReader(must(azurite.StdoutPipe()))
		must(0, azurite.Start())
		address := ""
		for address == "" {
			_, address, _ = strings.Cut(strings.TrimSpace(must(printed.ReadString('\n'))), "listens on ")
		}
		p := serve(t, blobStorage(address, "knowledge"))
		p.call(token, "GET", "/api/context", nil).is(t, 200, holds)
		p.create(t, token, "kept")
		p.kill()
		if err := errors.Join(azurite.Process.Signal(os.Interrupt), lifeline.Close(), azurite.Wait()); err != nil {
			t.Fatal(err)
		}
	}
}
