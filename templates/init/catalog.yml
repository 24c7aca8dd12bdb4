# Every column of every table, in the database's order.
format_version: 1
tables:
  - schema: shop
    table: orders
    description: One row for each order.
    columns:
      - {name: id, type: INTEGER}
      - {name: tenant_id, type: VARCHAR}
      - {name: status, type: VARCHAR, description: completed or cancelled}
      - {name: amount, type: "DECIMAL(12,2)", description: In US dollars.}
