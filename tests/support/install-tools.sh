#!/bin/sh
# Install the named programs that the tests run, unless they are there: chromium, clamd, initdb, nginx, redis-server.
set -eu
PATH="$PATH:/usr/sbin:/usr/local/sbin:/opt/homebrew/sbin"

missing=""
for program in "$@"; do
  case $program in
    chromium) [ -n "${CHROMIUM:-}" ] || command -v chromium || command -v chromium-browser || missing="$missing chromium" ;;
    nginx) command -v nginx || missing="$missing nginx" ;;
    clamd) command -v clamd || missing="$missing clamav-daemon" ;;
    redis-server) command -v redis-server || missing="$missing redis-server" ;;
    initdb) ls /usr/lib/postgresql/*/bin/initdb 2>/dev/null || command -v initdb || missing="$missing postgresql" ;;
  esac >/dev/null
done
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
  echo "Install these with your package manager, then run this again:$missing. CHROMIUM may name any Chrome." >&2
  exit 1
fi
[ "$(id -u)" = 0 ] && sudo="" || sudo="sudo"
$sudo apt-get update -qq
# shellcheck disable=SC2086
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
