# A draft: every caller may read all of every table below. Take out what the agent does not need, and add rules.
version: "1.0"
name: {{yaml .Name}}
dialect: {{.Dialect}}
{{- if eq (len .Schemas) 1}}
default_schema: {{yaml (index .Schemas 0).Name}}
{{- end}}
{{- if .Manifest}}
# With a catalog, a misspelt column is a compile error: dcgen pull --from-dbt target/catalog.json
# catalog: catalog.yml
{{- else}}
catalog: catalog.yml
{{- end}}

semantic:
{{- if .Manifest}}
  source: {type: dbt, path: {{yaml .Manifest}}}
{{- else}}
  source: {type: yaml, path: semantic.yml}
{{- end}}
  allowed_tables:
{{- range .Schemas}}
    - schema: {{yaml .Name}}
      tables:
{{- range .Tables}}
        - {{yaml .}}
{{- end}}
{{- end}}
  rules:
    - name: use_agreed_metrics
      description: A total that a metric defines carries that metric's filters.
      enforcement: warn
      query_check: {use_metrics: true}
    # - name: tenant_isolation
    #   query_check:
    #     required_filter_values:
    #       column: tenant_id
    #       values_by_principal:
    #         alice@example.com: [acme]
    # - name: hide_personal_data
    #   query_check: {blocked_columns: [email]}

resources:
  max_retries: 3
  max_query_time_seconds: 30
