/** What made-up shops are made of. The cities are real; the shops are not. */
import type { Point } from '../values/geography.ts';

/** The names of the types. Each language below has a word for each, in this order. */
export const TYPE_NAMES = [
  'Restaurant',
  'Café',
  'Bakery',
  'Bar',
  'Grocery',
  'Bookshop',
  'Hair salon',
  'Gym',
  'Florist',
  'Karaoke',
] as const;

interface Language {
  readonly trades: readonly string[];
  readonly words: readonly string[];
  name(word: string, trade: string): string;
  address(street: string, house: number): string;
}

export interface City {
  readonly name: string;
  readonly center: Point;
  readonly language: Language;
  readonly areas: readonly string[];
}

const list = (text: string): string[] => text.split(', ');

const english: Language = {
  trades: list(
    'Kitchen, Coffee, Bakehouse, Tavern, Pantry, Books, Barbers, Fitness, Flowers, Karaoke',
  ),
  words: list(
    'Copper, Willow, Harbour, Juniper, Lantern, Maple, Orchard, Heron, Saffron, Anchor, Bramble, Meadow',
  ),
  name: (word, trade) => `${word} ${trade}`,
  address: (street, house) => `${house} ${street} Street`,
};

const chinese: Language = {
  trades: list('餐厅, 咖啡馆, 面包房, 酒馆, 便利店, 书店, 理发店, 健身房, 花店, KTV'),
  words: list('桂花, 青竹, 望江, 春风, 老街, 明月, 金桥, 山海, 荷塘, 长乐, 云间, 小满'),
  name: (word, trade) => `${word}${trade}`,
  address: (street, house) => `${street}路${house}号`,
};

const japanese: Language = {
  trades: list('食堂, 珈琲, ベーカリー, 酒場, 商店, 書房, 美容室, ジム, 生花店, カラオケ'),
  words: list('さくら, ひだまり, 若葉, 月見, こもれび, 青空, つばめ, 朝日, もみじ, 白樺'),
  name: (word, trade) => `${word}${trade}`,
  address: (street, house) => `${street}通り${house}番`,
};

const spanish: Language = {
  trades: list(
    'Restaurante, Café, Panadería, Taberna, Almacén, Librería, Peluquería, Gimnasio, Florería, Karaoke',
  ),
  words: list('Jacarandá, Limón, Alameda, Estrella, Olivar, Río, Mirador, Azahar, Colibrí, Peñón'),
  name: (word, trade) => `${trade} ${word}`,
  address: (street, house) => `Calle ${street} ${house}`,
};

const greek: Language = {
  trades: list(
    'Ταβέρνα, Καφενείο, Φούρνος, Μπαρ, Παντοπωλείο, Βιβλιοπωλείο, Κουρείο, Γυμναστήριο, Ανθοπωλείο, Καραόκε',
  ),
  words: list('Ελιά, Θάλασσα, Ήλιος, Γιασεμί, Πλάτανος, Αστέρι, Μελτέμι, Λεμονιά'),
  name: (word, trade) => `${trade} ${word}`,
  address: (street, house) => `Οδός ${street} ${house}`,
};

const hindi: Language = {
  trades: list('भोजनालय, कैफ़े, बेकरी, बार, किराना, पुस्तक भंडार, सैलून, जिम, फूल भंडार, कराओके'),
  words: list('गुलाब, चाँदनी, सूरज, कमल, गंगा, मोती, सागर, आनंद'),
  name: (word, trade) => `${word} ${trade}`,
  address: (street, house) => `${house}, ${street} मार्ग`,
};

const arabic: Language = {
  trades: list('مطعم, مقهى, مخبز, استراحة, بقالة, مكتبة, صالون, نادي, زهور, كاريوكي'),
  words: list('النيل, الياسمين, القمر, الواحة, النخيل, السلام, الربيع, اللؤلؤة'),
  name: (word, trade) => `${trade} ${word}`,
  address: (street, house) => `${house} شارع ${street}`,
};

function city(
  name: string,
  latitude: number,
  longitude: number,
  language: Language,
  areas: string,
): City {
  return { name, center: { latitude, longitude }, language, areas: list(areas) };
}

export const CITIES: readonly City[] = [
  city('Hangzhou', 30.2741, 120.1551, chinese, '西湖区, 拱墅区, 上城区, 滨江区, 余杭区'),
  city('London', 51.5074, -0.1278, english, 'Soho, Camden, Hackney, Brixton, Islington'),
  city('Tokyo', 35.6812, 139.7671, japanese, '渋谷, 新宿, 浅草, 銀座, 上野'),
  city('Delhi', 28.6315, 77.2167, hindi, 'कनॉट प्लेस, करोल बाग, साकेत, हौज़ ख़ास'),
  city('New York', 40.7549, -73.984, english, 'Harlem, Chelsea, Astoria, Tribeca, Bushwick'),
  city('Buenos Aires', -34.6037, -58.3816, spanish, 'Palermo, San Telmo, Recoleta, Núñez'),
  city('Athens', 37.9838, 23.7275, greek, 'Πλάκα, Κολωνάκι, Εξάρχεια, Παγκράτι'),
  city('Cairo', 30.0444, 31.2357, arabic, 'الزمالك, المعادي, شبرا, وسط البلد'),
];

export const OPEN_HOURS: readonly string[] = [
  '07:00-15:00',
  '10:00-22:00',
  '17:00-02:00',
  '24/7',
  'Mo-Fr 09:00-18:00; Sa 10:00-14:00',
  'Mo-Sa 09:00-14:00,17:00-20:30; Su off',
  'Tu-Su 11:30-23:00',
  'Th-Mo 18:00-01:00',
];

/** For each of `TYPE_NAMES`, the tags that its shops may have. */
export const TAGS: readonly (readonly string[])[] = [
  'Noodles, Seafood, Grill, Vegetarian, Pizza, Dumplings, Curry',
  'Espresso, Tea, Brunch, Vegetarian',
  'Sourdough, Cakes, Pastries',
  'Cocktails, Wine, Live music',
  'Organic, Deli, Wine',
  'Second-hand, Comics, Maps',
  'Colouring, Shaves',
  'Yoga, Boxing, Climbing',
  'Bouquets, House plants',
  'Private rooms, Cocktails',
].map(list);
