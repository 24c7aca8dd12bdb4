contract: contract.yml
out: ../../generated/dbt
database:
  url: "duckdb:"
  seed: seed.sql
