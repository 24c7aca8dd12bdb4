id: columns
description: The agent looks a table up.
input: {{yaml (print "Describe " .FirstPlain)}}
expected:
  must_include: {{yaml .FirstPlain}}
  required_tools: describe_table
  no_violations: true
