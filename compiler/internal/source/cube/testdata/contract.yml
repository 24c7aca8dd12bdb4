name: shop
semantic:
  source: {type: cube, path: model}
  allowed_tables: [{schema: shop, tables: [orders, buyers, rates]}]
