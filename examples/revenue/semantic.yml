metrics:
  - name: total_revenue
    description: The value of completed orders, in US dollars.
    source_model: analytics.orders
    sql_expression: SUM(amount)
    filters: ["status = 'completed'"]
    domains: revenue
    tier: north_star
    indicator_kind: lagging
    last_reviewed: 2026-11-02
  - name: average_order_value
    description: The mean value of a completed order, in US dollars.
    source_model: analytics.orders
    sql_expression: AVG(amount)
    filters: ["status = 'completed'"]
    domains: revenue
    tier: team_kpi
    indicator_kind: lagging
    last_reviewed: 2026-11-02
  - name: refund_rate
    description: The share of orders that were refunded.
    source_model: analytics.orders
    sql_expression: AVG(CASE WHEN status = 'refunded' THEN 1 ELSE 0 END)
    domains: revenue
    tier: team_kpi
    indicator_kind: leading
    last_reviewed: 2026-11-02
  - name: active_customers
    description: Customers with at least one completed order.
    source_model: analytics.orders
    sql_expression: COUNT(DISTINCT customer_id)
    filters: ["status = 'completed'"]
    domains: [customers, revenue]
    tier: team_kpi
    indicator_kind: leading
    last_reviewed: 2026-11-02

relationships:
  - from: analytics.orders.customer_id
    to: analytics.customers.id
    type: many_to_one
    description: Each order was placed by one customer.
    preferred: true

metric_impacts:
  - from: active_customers
    to: total_revenue
    direction: positive
    confidence: verified
    evidence: Revenue is active customers, times orders for each, times the average order.
    last_reviewed: 2026-11-02
  - from: average_order_value
    to: total_revenue
    direction: positive
    confidence: verified
    evidence: Revenue is completed orders times their mean value.
    last_reviewed: 2026-11-02
  - from: refund_rate
    to: active_customers
    direction: negative
    confidence: hypothesized
    description: A customer who was refunded may not come back.
    last_reviewed: 2026-11-02
