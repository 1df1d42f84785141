export const EXAMPLE_QUERY = `# Run this twice, and watch the response's Cache-Status header.
# Mutations need the header  Authorization: Bearer <token>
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
