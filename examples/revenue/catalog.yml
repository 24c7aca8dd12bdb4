tables:
  - schema: analytics
    table: orders
    description: One row for each order.
    columns:
      - {name: id, type: INTEGER}
      - {name: tenant_id, type: VARCHAR, description: The company that took the order.}
      - {name: customer_id, type: INTEGER}
      - {name: ordered_on, type: DATE}
      - {name: status, type: VARCHAR, description: "completed, refunded or cancelled"}
      - {name: amount, type: "DECIMAL(12,2)", description: In US dollars.}
  - schema: analytics
    table: customers
    description: One row for each customer.
    columns:
      - {name: id, type: INTEGER}
      - {name: tenant_id, type: VARCHAR, description: The company whose customer this is.}
      - {name: name, type: VARCHAR}
      - {name: email, type: VARCHAR}
      - {name: region, type: VARCHAR, description: "Americas, APAC or EMEA"}
  - schema: finance
    table: payouts
    description: What each tenant was paid, by month.
    columns:
      - {name: tenant_id, type: VARCHAR}
      - {name: month, type: DATE}
      - {name: amount, type: "DECIMAL(12,2)", description: In US dollars.}
