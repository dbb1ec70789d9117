#!/bin/sh
# Fetch a one-hour BADS token with the login in ~/.netrc, and cache it for the update tool.
set -eu
umask 077

cache="${XDG_CACHE_HOME:-$HOME/.cache}/bads"
token=$(curl --fail --silent --show-error --netrc "https://auth.example.com/token?audience=bads")

mkdir -p "$cache"
printf '%s\n' "$token" >"$cache/token"
echo "Token refreshed; it lasts an hour."
