# dbt has no place for how one metric moves another.
metric_impacts:
  - from: abandon_rate
    to: fares
    direction: negative
    confidence: verified
    evidence: An abandoned ride's fare is never collected.
    last_reviewed: 2026-11-02
