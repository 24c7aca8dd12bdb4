version: "1.0"
name: revenue-analytics
dialect: duckdb
default_schema: analytics
catalog: catalog.yml

semantic:
  source: {type: yaml, path: semantic.yml}

  allowed_tables:
    - schema: analytics
      description: Curated sales tables, shared by every tenant.
      preferred: true
      tables: [orders, customers]
    - schema: finance
      description: Closed to all but the finance team.
      tables: [payouts]
      allowed_principals: [cfo@example.com]

  domains:
    - name: revenue
      summary: What customers paid.
      description: Revenue counts on the day of the order, once the order is completed. Quarters are calendar quarters.
      tables: [analytics.orders]
      business_owner: finance
      last_reviewed: 2026-11-02
    - name: customers
      summary: Who buys, and where.
      description: A customer belongs to one tenant and one region.
      tables: [analytics.customers]
      business_owner: sales
      last_reviewed: 2026-11-02

  rules:
    - name: tenant_isolation
      description: Callers see the rows of their own tenants only.
      enforcement: block
      query_check:
        required_filter_values:
          column: tenant_id
          values_by_principal:
            alice@example.com: [acme]
            bob@example.com: [globex]
            cfo@example.com: [acme, globex, initech]
    - name: hide_contact_details
      description: Customers' email addresses stay in the database.
      enforcement: block
      table: analytics.customers
      query_check: {blocked_columns: [email]}
    - name: name_your_columns
      description: Ask only for the columns that the answer needs.
      enforcement: block
      query_check: {no_select_star: true}
    - name: revenue_is_not_negative
      description: A negative revenue means that the query is wrong.
      enforcement: warn
      result_check: {column: revenue, min_value: 0}
    - name: prefer_metrics
      description: Revenue means what its metric says.
      enforcement: warn
      query_check: {use_metrics: true}

resources:
  max_retries: 5
  max_query_time_seconds: 30
  max_result_rows: 200

temporal:
  max_duration_seconds: 300
