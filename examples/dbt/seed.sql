-- Made-up rows, in the tables that dbt would build.
CREATE SCHEMA marts;

CREATE TABLE marts.stations (station_id INTEGER, operator_id VARCHAR, district VARCHAR);
INSERT INTO marts.stations VALUES
    (1, 'citycycle', 'Harbour'),
    (2, 'citycycle', 'Old Town'),
    (3, 'pedalo', 'Harbour');

CREATE TABLE marts.rides (
    ride_id INTEGER, operator_id VARCHAR, station_id INTEGER, started_at TIMESTAMP,
    minutes INTEGER, status VARCHAR, fare DECIMAL(8,2)
);
INSERT INTO marts.rides VALUES
    (1, 'citycycle', 1, '2026-05-04 08:10', 12, 'finished', 2.50),
    (2, 'citycycle', 1, '2026-05-09 14:00', 55, 'finished', 9.00),
    (3, 'citycycle', 1, '2026-05-20 23:30', 90, 'abandoned', 14.00),
    (4, 'citycycle', 1, '2026-06-01 08:05', 14, 'finished', 2.75),
    (5, 'citycycle', 2, '2026-05-11 17:45', 25, 'finished', 4.25),
    (6, 'citycycle', 2, '2026-06-13 11:20', 40, 'abandoned', 6.50),
    (7, 'pedalo', 3, '2026-05-02 10:00', 20, 'finished', 3.20),
    (8, 'pedalo', 3, '2026-06-07 16:30', 70, 'finished', 11.40);
