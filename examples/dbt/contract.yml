version: "1.0"
name: bike-share
dialect: duckdb
default_schema: marts
catalog: catalog.yml

semantic:
  source:
    - {type: dbt, path: manifest.json}
    - {type: yaml, path: impacts.yml}

  allowed_tables:
    - schema: marts
      description: Rides and stations, shared by every operator.
      tables: [rides, stations]

  domains:
    - name: riding
      summary: How the bikes are used, and what that earns.
      business_owner: operations
      last_reviewed: 2026-11-02

  rules:
    - name: tenant_isolation
      description: Callers see the rows of their own operator only.
      enforcement: block
      query_check:
        required_filter_values:
          column: operator_id
          values_by_principal:
            ines@example.com: [citycycle]
            omar@example.com: [pedalo]
