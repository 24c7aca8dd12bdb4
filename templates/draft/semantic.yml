metrics:
  - name: row_count
    description: An example to replace with your own.
    source_model: {{yaml .First}}
    sql_expression: COUNT(*)

# relationships:
#   - {from: shop.orders.customer_id, to: shop.customers.id}
