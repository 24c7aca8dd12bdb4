contract: contract.yml
scenarios_dir: scenarios
out: ../../generated/revenue
agent: ./agent.Answer
database:
  url: "duckdb:"
  seed: seed.sql

thresholds:
  default: {min_similarity: 0.9, min_score: 90, require_baseline: true}
  production: {min_similarity: 0.98}
