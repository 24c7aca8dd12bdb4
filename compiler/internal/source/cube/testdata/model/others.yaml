cubes:
  - name: buyers
    sql: SELECT id, town FROM shop.buyers WHERE shop.buyers.gone = 0
    dimensions: [{name: key, sql: id, type: number, primary_key: true}]
    measures: [{name: count, type: count}]
  - name: rates
    sql_table: shop.rates
    measures:
