export const EXAMPLE_QUERY = `# Queries need no token. For mutations, put
# this in the Headers tab, with your token:
# {"Authorization": "Bearer TOKEN"}
query BestShops {
  shops(orderBy: SCORE_DESC, first: 5) {
    totalCount
    nodes {
      id
      name
      score
      avgPrice
      type {
        name
      }
      vouchers {
        title
        price
        value
      }
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
`;
