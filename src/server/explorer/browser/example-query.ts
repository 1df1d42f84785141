export const EXAMPLE_QUERY = `# Queries need no token. For mutations, add
# the header "Authorization: Bearer TOKEN".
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
