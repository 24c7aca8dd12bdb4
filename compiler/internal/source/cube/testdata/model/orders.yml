cubes:
  - name: orders
    sqlTable: shop.orders
    description: One row for each order.
    joins:
      - {name: buyers, relationship: belongsTo, sql: "${CUBE}.buyer_id = ${buyers.key}"}
      - name: rates
        relationship: many_to_one
        sql: >
          ({rates}.region = {CUBE}.region AND {CUBE}.amount BETWEEN {rates}.low AND {rates}.high)
          AND {CUBE}.code = {rates}.code -- the band
    dimensions:
      - {name: placed_on, sql: placed, type: time}
      - {name: gross, sql: "{CUBE}.amount + orders.tax", type: number, public: false}
      - name: size
        type: string
        case:
          when:
            - {sql: "{gross} > 100", label: "it's big"}
            - {sql: "{CUBE}.amount > 10", label: {sql: "{CUBE}.status"}}
          else: {label: small}
    segments:
      - {name: settled, sql: "{CUBE}.status = 'paid' OR {CUBE}.status = 'refunded'"}
    measures:
      - {name: count, type: count}
      - {name: clerks, type: countDistinct, sql: user}
      - {name: twice_gross, type: sum, sql: "2 * {gross}"}
      - {name: paid, type: sum, sql: amount, filters: [{sql: "{CUBE}.status = 'paid'"}]}
      - {name: refunded, type: sum, sql: amount, public: false, filters: [{sql: "status = 'refunded'"}]}
      - {name: small_settled, type: count, filters: [{sql: "{settled}"}, {sql: "amount < 50"}]}
      - {name: net, type: number, sql: "{paid} - {CUBE.refunded}"}
      - {name: net_each, type: number, sql: "{net} / {count}"}
      - {name: small_share, type: number, sql: "{small_settled} / {CUBE.count}"}
      - {name: months, type: count_distinct, sql: "{CUBE.placed_on.month}"}

  - name: north
    extends: orders
    sql: SELECT o.* FROM shop.orders AS o WHERE o.region = 'n' OR o.amount < 0;
    measures:
      - {name: paid, type: max, sql: amount}
      - {name: refunded, type: min, sql: amount}
