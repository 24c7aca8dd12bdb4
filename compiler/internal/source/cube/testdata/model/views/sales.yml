views:
  - name: sales
    cubes:
      - {join_path: north, prefix: true, includes: [count, {name: net, alias: spread}]}
    measures:
      - {name: spread_each, type: number, sql: "{north_spread} / {north.count}"}
