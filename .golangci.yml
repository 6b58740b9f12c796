version: "2"

run:
  build-tags: [dotnet]

linters:
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nilerr
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    # Imports point one way. docs/design.md draws the same picture.
    depguard:
      rules:
        knowledge:
          files: ["**/internal/knowledge/*.go"]
          list-mode: lax
          deny: [{ pkg: orgkb }]
        base:
          files: ["**/internal/{bucket,search}/*.go", "!$test"]
          list-mode: lax
          allow: [orgkb/handler/internal/knowledge]
          deny: [{ pkg: orgkb }]
        pure:
          files: ["**/internal/{agent,importer}/*.go", "!$test"]
          list-mode: lax
          allow: [orgkb/handler/internal/knowledge, orgkb/handler/internal/search, orgkb/handler/internal/importer/xlsx]
          deny: [{ pkg: orgkb }, { pkg: net/http }]
        store:
          files: ["**/internal/{store,auth}/*.go", "!$test"]
          list-mode: lax
          allow: [orgkb/handler/internal/knowledge, orgkb/handler/internal/bucket]
          deny: [{ pkg: orgkb }]
        service:
          files: ["**/internal/service/*.go"]
          list-mode: lax
          deny: [{ pkg: orgkb/handler/internal/api }, { pkg: net/http }]
        api:
          files: ["**/internal/api/*.go", "!$test"]
          list-mode: lax
          deny:
            - { pkg: orgkb/handler/internal/store, desc: "go through the service, which checks permissions" }
            - { pkg: orgkb/handler/internal/bucket }
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [orgkb]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
