# Paths are relative to this file.
contract: contract.yml
scenarios_dir: scenarios
out: generated/shop
agent: ./agent.Answer

# A URL may hold ${VAR}, which is read when the gate runs.
database:
  url: "duckdb:"
  seed: seed.sql

# Choose a profile with DCGEN_ENV, or with dcgen run --env.
thresholds:
  default: {min_similarity: 0.85, min_score: 80}
  staging: {min_similarity: 0.80, min_score: 75, require_baseline: true}
  production: {min_similarity: 0.90, min_score: 85, require_baseline: true, require_approval: true}
