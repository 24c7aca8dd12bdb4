# A gate with scenarios and no contract.
scenarios_dir: scenarios
out: ../../generated/support
agent: ./agent.Answer

thresholds:
  default: {min_similarity: 0.8, require_baseline: true}
