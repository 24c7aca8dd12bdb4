tables:
  - schema: marts
    table: rides
    columns:
      - {name: ride_id, type: INTEGER}
      - {name: operator_id, type: VARCHAR}
      - {name: station_id, type: INTEGER}
      - {name: started_at, type: TIMESTAMP}
      - {name: minutes, type: INTEGER}
      - {name: status, type: VARCHAR}
      - {name: fare, type: "DECIMAL(8,2)"}
  - schema: marts
    table: stations
    columns:
      - {name: station_id, type: INTEGER}
      - {name: operator_id, type: VARCHAR}
      - {name: district, type: VARCHAR}
