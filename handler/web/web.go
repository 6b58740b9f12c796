// Package web holds the built page and element, which `make build` writes to static/built.
package web

import (
	"embed"
	"io/fs"
)

//go:embed static
var static embed.FS

// Files returns the page. Where that was not built, as after a plain `go install`, it is one that says how to.
func Files() fs.FS {
	folder := "static/built"
	if _, err := fs.Stat(static, folder); err != nil {
		folder = "static/unbuilt"
	}
	files, _ := fs.Sub(static, folder) // Only an invalid name makes it fail.
	return files
}
