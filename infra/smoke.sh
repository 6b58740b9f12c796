#!/usr/bin/env bash
# Saves, reads and deletes an article on the orgkb at the given URL, and names the likely cause of a failure.
# It signs in with $KB_TOKEN if that is set, else with the local issuer of `orgkb dev`, else with the Azure CLI.
set -euo pipefail

url=${1:-} token=${KB_TOKEN:-} tries=${KB_SMOKE_TRIES:-1}
url=${url%/}

fail() { printf 'FAIL  %s\n      %s\n' "$1" "$2" >&2 && exit 1; }

[[ $url =~ ^(https://[^/]|http://(127\.0\.0\.1|localhost)(:[0-9]+)?$) ]] ||
  fail "The URL is '$url'." "Write make smoke URL=https://NAME.azurewebsites.net. Plain http is for this machine only."
type curl jq >/dev/null || fail "A program is missing." "Install curl and jq."

likely_cause() {
  case "$status $body" in
  000*) echo "Nothing answers. Check the URL, and that the app is running." ;;
  401*audience*) echo "Wrong audience: the token is for another app registration than KB_AUDIENCE." ;;
  401*KB_TENANTS*) echo "The token is from another tenant. Run az login --tenant, or change the template's tenants." ;;
  401*'"unauthenticated"'* | 403*'"forbidden"'*) echo "The token will not do, as the answer says. The smoke test needs a person's, with the scope Knowledge.ReadWrite." ;;
  401* | 403*) echo "Azure refused the call before orgkb saw it. Turn App Service Authentication off, and check the app's access restrictions." ;;
  400*) echo "The request's body was lost. The Functions host must be recent enough to have enableProxyingHttpRequest." ;;
  409*_limit*) echo "Your own library is too full for the test's article. Make room, or test as someone else." ;;
  500*'"damaged"'*) echo "Your own library is damaged. Run orgkb verify." ;;
  503*AuthorizationPermissionMismatch*) echo "The app's identity has no role on the storage account. A new role can take ten minutes to arrive." ;;
  503*AuthorizationFailure*) echo "The storage account's network rules keep the app out." ;;
  503*ContainerNotFound*) echo "The container that KB_BLOB_CONTAINER names is missing. If it was deleted, restore it before you deploy again." ;;
  503*'sign in'*) echo "The app gets no token for storage. It needs a managed identity, whose client id is AZURE_CLIENT_ID." ;;
  503*'signing keys'*) echo "The app cannot reach Entra. Check KB_AUTHORITY, KB_TENANTS and its outbound network rules." ;;
  503*'"unavailable"'*) echo "The app cannot use its storage. Check KB_BLOB_ENDPOINT, and the error in its log." ;;
  404*) echo "The app has no such function. Its package is missing or still loading, or the URL is not orgkb's." ;;
  5*) echo "The handler failed, or does not start. Its log names the error, or the setting that it refuses." ;;
  *) echo "That is not what orgkb answers. Check the URL." ;;
  esac
}

# request METHOD PATH [CURL OPTION]... sets status and body. The token stays out of the process list.
request() {
  body=$(curl -q --silent --show-error --max-time 60 --write-out '\n%{http_code}' --header @- --request "$1" "${@:3}" "$url$2" \
    <<<"${token:+Authorization: Bearer $token}" 2>&1) || true
  status=${body##*$'\n'}
  body=${body%$'\n'*}
}

# check NAME 'STATUS TEXT' METHOD PATH [CURL OPTION]... repeats a request while a new app may be starting.
check() {
  while request "${@:3}" && [[ $status != "${2%% *}" || $body != *"${2#* }"* ]]; do
    if [[ ! $status =~ ^(000|404|5..)$ ]] || ((--tries < 1)); then
      fail "$1: $status $(tr -d '[:cntrl:]' <<<"${body:0:400}")" "$(likely_cause)"
    fi
    echo "wait  $1: $status"
    sleep 15
  done
  echo "ok    $1"
}

check "The handler answers" '200 "status"' GET /api/health
check "The page is there" '200 org-knowledge' GET /org-knowledge.js
check "It says how to sign in" '200 "scope"' GET /api/config
scope=$(jq -r .scope <<<"$body") dev=$(jq .dev <<<"$body")

if [[ -z $token && $dev == true ]]; then
  check "The local issuer gives a token" '200 .' GET '/dev/token?user=smoke'
  token=$body
elif [[ -z $token ]]; then
  # The server names the scope, and must not be able to ask for a token to anything else.
  [[ $scope =~ ^api://[[:xdigit:]-]{36}/Knowledge\.ReadWrite$ ]] || fail "It asks for a scope that is not orgkb's." "Check the URL."
  token=$(az account get-access-token --scope "$scope" --query accessToken --output tsv) ||
    fail "The Azure CLI gives no token. Try az login --scope $scope, or set KB_TOKEN." \
      "AADSTS50105: you have no role in the app. AADSTS65001: the CLI is not pre-authorized. AADSTS500011: wrong tenant, or wrong KB_AUDIENCE."
fi

mark="smoke-$(date +%s)-$RANDOM"
check "It takes the token and reads storage" '200 "articles"' GET /api/knowledge
# Chunked, as .NET sends a body.
check "It saves an article" "201 $mark" POST /api/knowledge --header "Idempotency-Key: $mark" --header 'Transfer-Encoding: chunked' \
  --data "{\"title\": \"Smoke test\", \"content\": \"A test wrote this, and it can be deleted: $mark\"}"
article=/api/knowledge/$(jq -r .id <<<"$body")
trap 'request DELETE "$article"' EXIT
check "It reads the article" "200 $mark" GET "$article"
check "The context has it" "200 $mark" GET /api/context
check "It deletes the article" '204 ' DELETE "$article"
trap - EXIT
check "The article is gone" '404 "not_found"' GET "$article"

check "MCP clients can find the sign-in" '200 "resource"' GET /.well-known/oauth-protected-resource/mcp
[[ $(jq -r .resource <<<"$body") == "$url/mcp" ]] || echo "note  KB_PUBLIC_URL is another address than this, and MCP clients must use that one."
