#!/usr/bin/env bash
# Runs the app that is staged in the given folder under Azure Functions Core Tools, on port 7071.
# `orgkb serve` issues no tokens, so `orgkb dev` runs beside it as the issuer that the example settings name.
set -euo pipefail

cd "$1"
./orgkb dev --port 7072 >/dev/null 2>&1 &
trap 'kill $! 2>/dev/null' EXIT

echo "Get a token with: curl 'http://127.0.0.1:7072/dev/token?user=me'"
# local.settings.json decides the handler's storage, and Core Tools lets the environment override it.
env -u KB_BLOB_CONNECTION_STRING FUNCTIONS_CORE_TOOLS_TELEMETRY_OPTOUT=1 func start
