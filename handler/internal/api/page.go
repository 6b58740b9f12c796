package api

import (
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"orgkb/handler/internal/auth"
	"orgkb/handler/internal/knowledge"
)

// Page is the web page, and how it signs in.
type Page struct {
	Files    fs.FS
	ClientID string
	// Dev says that /dev/token gives tokens.
	Dev bool
}

// contentTypes does not ask the machine, whose table may be wrong.
var contentTypes = map[string]string{".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

func (s *Server) pageFile(c echo.Context) error {
	name := cmp.Or(strings.TrimPrefix(c.Request().URL.Path, "/"), "index.html")
	data, err := fs.ReadFile(s.Page.Files, name)
	if err != nil {
		return knowledge.Errorf(knowledge.NotFound, "The page has no such file. If this orgkb was compiled without its page, run `make build`.")
	}
	header, tag := c.Response().Header(), fmt.Sprintf("%.12x", sha256.Sum256(data))
	header.Set("Content-Type", contentTypes[path.Ext(name)]+"; charset=utf-8")
	header.Set("Content-Security-Policy", s.contentPolicy())
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Vary", "Accept-Encoding")
	header.Set("ETag", `W/"`+tag+`"`)
	header.Set("Cache-Control", "no-cache")
	if strings.HasPrefix(name, "assets/") { // Their names have a hash.
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	if holds(c.Request(), tag) {
		return c.NoContent(http.StatusNotModified)
	}
	if !slices.Contains(listHeader(c.Request(), "Accept-Encoding"), "gzip") {
		_, err = c.Response().Write(data)
		return err
	}
	header.Set("Content-Encoding", "gzip")
	zipped := gzip.NewWriter(c.Response())
	defer zipped.Close()
	_, err = zipped.Write(data)
	return err
}

// contentPolicy lets the page talk to itself and to Entra.
func (s *Server) contentPolicy() string {
	entra, _ := url.Parse(s.Verifier.SignInAuthority()) // The Verifier has checked it.
	return fmt.Sprintf("default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self' %s; "+
		"frame-ancestors 'none'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types vue", entra.Scheme+"://"+entra.Host)
}

func (s *Server) pageConfig(c echo.Context) error {
	c.Response().Header().Set("Cache-Control", "no-cache")
	return sendJSON(c, http.StatusOK, map[string]any{
		"clientId": s.Page.ClientID, "authority": s.Verifier.SignInAuthority(), "scope": s.Verifier.Scope(auth.ScopeReadWrite), "dev": s.Page.Dev,
	})
}
