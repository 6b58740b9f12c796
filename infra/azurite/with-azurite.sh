#!/usr/bin/env bash
# Runs a command beside Azurite, which keeps its blobs in .azurite and ends with the command.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
data=$here/../../.azurite
port=10000 # Where UseDevelopmentStorage=true points.

listening() { (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; }

if listening; then
  echo "Port $port is in use. Stop what uses it or, if that is Azurite, run: KB_BLOB_CONNECTION_STRING=UseDevelopmentStorage=true bin/orgkb dev" >&2
  exit 1
fi
mkdir -p "$data"
# Azurite saves its data and stops when this descriptor closes.
exec 3> >(node "$here/azurite.cjs" --blobPort "$port" --location "$data" >&2)
azurite=$!
trap 'exec 3>&-; while kill -0 $azurite 2>/dev/null; do sleep 0.1; done' EXIT

for _ in $(seq 300); do
  if listening; then
    KB_BLOB_CONNECTION_STRING=UseDevelopmentStorage=true "$@" 3>&-
    exit
  fi
  sleep 0.1
done
echo "Azurite did not start within 30 s." >&2
exit 1
