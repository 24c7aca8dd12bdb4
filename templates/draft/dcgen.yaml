# Paths are relative to this file.
contract: contract.yml
scenarios_dir: scenarios
out: generated/data
agent: ./agent.Answer

# ${VAR} in the URL is read when the database is opened.
{{if not .URL}}# {{end}}database: {url: {{yaml (or .URL "${DATABASE_URL}")}}}
