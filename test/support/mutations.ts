/** What follows each mutation's name in a valid call, on shop 1, type 1 or voucher 1. */
export const MUTATIONS = {
  createShop: '(input: { name: "A" }) { __typename }',
  updateShop: '(id: 1, input: { name: "A" }) { __typename }',
  upsertShops: '(inputs: [{ externalId: "a", name: "A" }]) { __typename }',
  addToShop: '(id: 1, sold: 1) { __typename }',
  deleteShop: '(id: 1) { __typename }',
  createShopType: '(input: { name: "A" }) { __typename }',
  updateShopType: '(id: 1, input: { name: "A" }) { __typename }',
  deleteShopType: '(id: 1) { __typename }',
  createVoucher: '(input: { shopId: 1, title: "A", price: 1, value: 1 }) { __typename }',
  updateVoucher: '(id: 1, input: { title: "A" }) { __typename }',
  deleteVoucher: '(id: 1) { __typename }',
  warmShops: '(ids: [1])',
  invalidateShops: '(ids: [1])',
  invalidateKey: '(key: "shop:1")',
  invalidateAll: '',
  syncCache: '',
};
