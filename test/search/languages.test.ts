/** How people type a shop's name, language by language. The cases are model-labelled. */
import { afterAll, beforeAll, expect, it } from 'vitest';
import { createFleet, createShop, type Fleet, type Instance } from '../support/catalog.ts';
import { find, search } from './helpers.ts';

let fleet: Fleet;
let instance: Instance;

beforeAll(async () => {
  fleet = await createFleet();
  instance = await fleet.start();
});
afterAll(() => fleet.close());

/** Of shops that match equally well, the later one would lose. */
async function stock(names: string[]) {
  await fleet.sql('DELETE FROM shops');
  await instance.catalog.sync();
  for (const name of names) await createShop(instance, { name });
}

it.each([
  ['바다 관악식당', ['바다 성진식당'], ['바다 ㄱ', '바다 고', '바다 과']],
  ['김밥나라', ['김치나라'], ['김ㅂ', '김바']],
  ['치킨마을', ['국수집'], ['칰', '치키']],
  ['قهوة الصباح', ['مخبز سالم'], ['قهوه', 'صباح']],
  ['مطعم النور', ['مطعم سالم'], ['نور', 'مطعم نور']],
  ['مطعم نور', ['مطعم سالم'], ['النور']],
  ['مقهى ليلى', ['مطعم سالم'], ['ليلي', 'مقهي']],
  ['مطعم ٢٤', ['مطعم 15'], ['مطعم 24']],
  ['کباب علی', ['نان تازه'], ['كباب', 'علي']],
  ['Təzə Çörək', ['Usta Berber'], ['teze']],
  ['Zum Bär', ['Blumen Meier'], ['baer']],
  ['Cafe Baer', ['Blumen Meier'], ['bär']],
  ['Stadtbäckerei Lang', ['Blumen Meier'], ['bäckerei']],
  ['Löwenapotheke', ['Blumen Meier'], ['apotheke']],
  ['Löwen Apotheke', ['Blumen Meier'], ['löwenapo']],
  ['Saint Anna Pharmacy', ['Anna Pharmacy'], ['st anna pharmacy']],
  ['St. Anna Bakery', ['Saint Paul Bakery'], ['saint anna']],
  ['Corner Bakery', ['Corner Butcher'], ['bakeries']],
  ['Corner Pharmacy', ['Corner Butcher'], ['pharmacies']],
  ['Harbour Bar', ['Corner Butcher'], ['bars']],
  ['Harbour Pub', ['Corner Butcher'], ['pubs']],
  ['BBQ Hut', ['Brew Lab'], ['b.b.q.']],
  ['Studio54', ['Bar 55'], ['54']],
  ['Mask', ['The Anchor'], ['the mask']],
  ['चाँद होटल', ['चाय घर'], ['चांद']],
  ['Pizza Hut', ['Chinese Hutt', 'Pizza Palace'], ['pizza hutt']],
  ['Burger King', ['Burger Barn'], ['burger knig']],
  ['海底捞', ['小肥羊'], ['haidilao']],
  ['바다고기', ['바다나라'], ['바닥', '바다곡']],
  ['달걀빵', ['다방'], ['닭']],
  ['왜관식당', ['우리식당'], ['오', '왝']],
  [
    '海底捞火锅(人民广场店)',
    ['海洋火锅'],
    ['haidi', 'hai di lao', 'haidilao huoguo', 'renminguangchang'],
  ],
  ['重慶小麵', ['中心小面'], ['chongqing']],
  ['绿茶', ['红茶'], ['lvcha', 'lucha']],
  ['海底捞', ['海底捞火锅'], ['haidilao']],
  ['مطعم النور', ['مطعم سالم'], ['مطعم النو', 'مطعم نو']],
  ['کافه ۱۲', ['کافه ۳۴'], ['كافه ١٢']],
  ['हिन्दी भवन', ['राम भवन'], ['हिंदी']],
  ['Müller', ['Miller'], ['mueller', 'muel']],
  ['Købmand', ['Bager'], ['koebmand', 'kobmand']],
  ['Landmetzgerei Huber', ['Huber Reisen'], ['metzgerei huber']],
  ['Eiscafé Roma', ['Roma Pizza'], ['cafe roma']],
  ['Fine Knives Ltd', ['Fine Forks Ltd'], ['knife ltd']],
  ['Sandwich Stop', ['Soup Stop'], ['sandwiches']],
  ['Berries Farm', ['Apple Farm'], ['berry farm']],
  ['Mount Fuji', ['Fuji'], ['mt. fuji']],
  ['Mt Olive', ['Olive'], ['mount olive']],
  ['B.B.Q. Hut', ['Brew Lab'], ['bbq']],
  ['Club Studio 54', ['Studio 55'], ['studio54']],
  ['B52 Bar', ['Bar 55'], ['52']],
  ['The Mask', ['Mask Shop'], ['mask']],
  ['The Mill Inn', ['Mill Road Inn'], ['the mill']],
  ['Blue Fox Inn', ['Blue Owl Inn'], ['blue fix inn', 'blue fxo']],
])('puts %s before %j for %j', async (name, others, texts) => {
  await stock([...others, name]);
  for (const text of texts) {
    const { nodes, isPartialMatch } = await search(instance, text);
    expect([nodes[0]?.name, isPartialMatch], text).toEqual([name, false]);
  }
});

it.each([
  ['Parking', 'king'],
  ['Cafe Baer', 'bar'],
  ['Bar', 'baer'],
  ['Main Street', 'saint'],
  ['Fox', 'fix'],
  ['식다', '식당'],
])('does not find %s by %j', async (name, text) => {
  await stock([name]);
  expect(await find(instance, text)).toEqual([]);
});
