id: follow-up-quarter
description: A follow-up question keeps the subject of the first.
tags: [revenue]
principal: bob@example.com
turns:
  - input: What was Q1 revenue by region?
    expected: {must_include: Q1}
  - input: And Q2?
    expected:
      must_include: Q2
      must_not_include: Q1
      regex: 'EMEA: \$[\d,]+\.\d\d'
expected:
  no_violations: true
  grounded_numbers: true
  max_tool_calls: 10
