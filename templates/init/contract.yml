version: "1.0"
name: shop
dialect: duckdb
default_schema: shop
catalog: catalog.yml

semantic:
  source: {type: yaml, path: semantic.yml}
  allowed_tables:
    - schema: shop
      tables: [orders]
  rules:
    - name: tenant_isolation
      description: Callers see the rows of their own tenant only.
      enforcement: block
      query_check:
        required_filter_values:
          column: tenant_id
          values_by_principal:
            alice@example.com: [acme]
            bob@example.com: [globex]

resources:
  max_retries: 3
  max_query_time_seconds: 30
