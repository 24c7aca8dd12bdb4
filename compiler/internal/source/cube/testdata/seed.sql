CREATE SCHEMA shop;
CREATE TABLE shop.buyers (id INTEGER, town VARCHAR(20), gone INTEGER);
INSERT INTO shop.buyers VALUES (1, 'Oslo', 0), (2, 'Rome', 0), (3, 'Lima', 1);
CREATE TABLE shop.rates (region VARCHAR(20), code VARCHAR(20), label VARCHAR(20), low INTEGER, high INTEGER);
INSERT INTO shop.rates VALUES ('n', 'a', 'cheap', 0, 20), ('n', 'a', 'dear', 21, 999), ('s', 'a', 'south', 0, 999);
CREATE TABLE shop.orders (buyer_id INTEGER, region VARCHAR(20), code VARCHAR(20), status VARCHAR(20), amount INTEGER, tax INTEGER, "user" VARCHAR(20), placed DATE);
INSERT INTO shop.orders VALUES
  (1, 'n', 'a', 'paid', 100, 10, 'u1', '2025-01-05'),
  (1, 'n', 'a', 'paid', 20, 2, 'u2', '2025-02-05'),
  (2, 's', 'a', 'refunded', 30, 3, 'u2', '2025-02-06'),
  (3, 's', 'b', 'open', 7, NULL, 'u3', '2025-02-07');
