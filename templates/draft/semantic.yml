metrics:
  - name: row_count
    description: An example to replace with your own.
    source_model: {{yaml .First}}
    sql_expression: COUNT(*)

{{if .Joins -}}
# From the database's foreign keys.
relationships:
{{- range .Joins}}
  - {from: {{key .From}}, to: {{key .To}}}
{{- end}}
{{- else -}}
# relationships:
#   - {from: shop.orders.customer_id, to: shop.customers.id}
{{- end}}
