#!/usr/bin/env bash
# Usage: release.sh VERSION OS/ARCH...
# Writes an archive for each platform to dist/. With CGO_ENABLED=1, on that platform itself, it has DuckDB.
set -euo pipefail
cd "$(dirname "$0")/.."

version=$1
read -ra commands <<<"${COMMANDS:-dcgen dcgen-cloud}"
export CGO_ENABLED=${CGO_ENABLED:-0}

for platform in "${@:2}"; do
  name=dcgen_${version}_${platform/\//_}
  echo "$name"
  mkdir -p "dist/$name"
  GOOS=${platform%/*} GOARCH=${platform#*/} go build -trimpath -o "dist/$name/" \
    -ldflags "-s -w -X github.com/dcgen/dcgen/internal/cli.releaseVersion=$version" "${commands[@]/#/./cmd/}"
  cp -R LICENSE README.md docs "dist/$name"
  tar -C dist -czf "dist/$name.tar.gz" "$name"
done
