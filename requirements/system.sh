#!/bin/sh
# Installs whichever system packages are missing: `run` for the program, `test` for the tools that check its output.
set -eu

if [ "$1" = run ]; then
    debian="python3-venv libcairo2 liblouis20 liblouis-data"
    homebrew="cairo liblouis"
else
    debian="admesh chromium cups-filters cups-ppdc default-jre-headless fonts-dejavu-core fonts-liberation git
        inkscape libbrailleutils-java liblouis-bin libreoffice-draw libreoffice-writer poppler-utils qpdf"
    homebrew="admesh poppler qpdf"
fi

if command -v apt-get >/dev/null; then
    missing=""
    for package in $debian; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q "ok installed" || missing="$missing $package"
    done
    [ -n "$missing" ] || exit 0
    [ "$(id -u)" = 0 ] && sudo="" || sudo=sudo
    echo "Installing:$missing"
    $sudo apt-get update -qq
    # shellcheck disable=SC2086
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
elif command -v brew >/dev/null; then
    for package in $homebrew; do
        brew list "$package" >/dev/null 2>&1 || brew install "$package"
    done
else
    echo "No apt-get or brew here. Install these yourself if they are missing: $homebrew" >&2
fi
