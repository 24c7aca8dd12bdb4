id: refund
description: Confirms a refund. Only the baseline knows the amount.
input: Where is my refund?
expected:
  must_include: refund
  regex: within \d+ days
