#!/usr/bin/env bash
# Installs Trino and MySQL under dist/interop, and runs the tests that need them. It needs micromamba and PostgreSQL.
# Usage: engines.sh [trino|mysql]...
# For another version, set DCGEN_TEST_MYSQL to its mysqld, or DCGEN_TEST_TRINO to its folder with a Java for it on PATH.
set -euo pipefail
cd "$(dirname "$0")/.."
home=$PWD/dist/interop
export DCGEN_REQUIRE_SERVERS=1
random_queries=./internal/testkit/worlds/querygen

# One package at a time, since each starts servers of its own.
run() { go test -p 1 -count 1 -timeout 0 "$@"; }

mysql() (
  if [[ -z ${DCGEN_TEST_MYSQL:-} ]]; then
    [[ -d $home/mysql ]] || micromamba create -y -q -p "$home/mysql" -c conda-forge mysql-server=8.4
    export DCGEN_TEST_MYSQL=$home/mysql/bin/mysqld
  fi
  run ./runtime/adapter/mysql
  run -run /mysql ./runtime/guard ./internal/access/views ./internal/access/metricsql ./internal/gate/verify ./internal/cli/draft
  run -run /mysql $random_queries -queries "${QUERIES:-2000}"
)

trino() (
  if [[ -z ${DCGEN_TEST_TRINO:-} ]]; then
    [[ -d $home/trino ]] || micromamba create -y -q -p "$home/trino" -c conda-forge trino-server=434
    export DCGEN_TEST_TRINO=$home/trino/opt/trino-server PATH=$home/trino/bin:$PATH
  fi
  run ./runtime/adapter/trino
  run ./runtime/dialect/trino -tpc "${TPC:-}"
  run -run 'Trino|/trino' ./cmd/dcgen ./runtime/guard ./runtime/gate/gatetest ./internal/access/views ./internal/access/metricsql \
    ./compiler/internal/source/dbt ./compiler/internal/source/cube
  run -run /trino $random_queries -queries "${QUERIES:-200}" -patience 1m
)

(($#)) || set -- mysql trino
for engine; do
  case $engine in
    mysql) mysql ;;
    trino) trino ;;
    *) echo "engines.sh: $engine is neither trino nor mysql" >&2 && exit 2 ;;
  esac
done
