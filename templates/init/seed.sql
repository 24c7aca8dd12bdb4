CREATE SCHEMA shop;

CREATE TABLE shop.orders (id INTEGER, tenant_id VARCHAR, status VARCHAR, amount DECIMAL(12,2));

INSERT INTO shop.orders VALUES
    (1, 'acme', 'completed', 120.00),
    (2, 'acme', 'completed', 80.25),
    (3, 'acme', 'cancelled', 45.00),
    (4, 'globex', 'completed', 990.00);
