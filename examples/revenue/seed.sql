-- Made-up data: 3 tenants, 600 customers and 12,000 orders in 2025. It is
-- arithmetic on row numbers, so that every run has the same rows.
CREATE SCHEMA analytics;
CREATE SCHEMA finance;

CREATE TABLE analytics.customers AS
SELECT
    i::INTEGER AS id,
    ['acme', 'globex', 'initech'][i % 3 + 1] AS tenant_id,
    'Customer ' || i AS name,
    'customer' || i || '@example.com' AS email,
    CASE WHEN i % 10 < 5 THEN 'Americas' WHEN i % 10 < 8 THEN 'EMEA' ELSE 'APAC' END AS region
FROM range(1, 601) AS numbers(i);

CREATE TABLE analytics.orders AS
SELECT
    i::INTEGER AS id,
    c.tenant_id,
    c.id AS customer_id,
    DATE '2025-01-01' + (i * 131 % 365)::INTEGER AS ordered_on,
    CASE WHEN i % 17 = 0 THEN 'refunded' WHEN i % 23 = 0 THEN 'cancelled' ELSE 'completed' END AS status,
    ((1500 + i * i * 7919 % 48611) * 0.01)::DECIMAL(12,2) AS amount
FROM range(1, 12001) AS numbers(i)
JOIN analytics.customers AS c ON c.id = i * 7 % 600 + 1
ORDER BY i;

CREATE TABLE finance.payouts AS
SELECT tenant_id, date_trunc('month', ordered_on)::DATE AS month, (SUM(amount) * 0.97)::DECIMAL(12,2) AS amount
FROM analytics.orders
WHERE status = 'completed'
GROUP BY ALL;
