/**
 * The words that headers are made of, in the main languages, and what they mean together. Every
 * whole name of a field in `headers.ts` is a word for that field too. Plurals need no entry.
 */
import type { Field } from '../choices.ts';

export const WORDS = {
  /** What the file lists. Alone, such a word heads the names. */
  business: `shop, store, restaurant, business, company, venue, outlet, establishment, merchant, cafe,
    hotel, pharmacy, bakery, bar, restaurante, tienda, comercio, negocio, establecimiento, empresa,
    farmacia, loja, estabelecimento, commerce, magasin, boutique, enseigne, établissement,
    entreprise, pharmacie, geschäft, laden, betrieb, firma, unternehmen, gaststätte, apotheke,
    ristorante, negozio, esercizio, insegna, azienda, attività, winkel, bedrijf, sklep, restauracja, restoran,
    toko, mağaza, işletme, магазин, ресторан, заведение, заведения, организация, организации, مطعم,
    متجر, محل, 店, 店铺, 店鋪, 店舗, 门店, 商家, 商户, 餐厅, 餐廳, 施設, 매장, 가게, 식당, 업소, 상호`,
  /** These add nothing. */
  filler: `of, the, de, del, du, des, d, la, le, l, el, da, do, di, der, van, ال, の, 的, 1, main,
    primary, principal, official, oficial, full, complete, completa, average, avg, mean, overall,
    medio, media, moyen, moyenne, durchschnitt, средний, 平均, customer, user, google, contact,
    contacto, kontakt, place, site, sitio, sito, page, página, seite, comercial, commercial,
    value, style, food, contato, postale, fantasia, 所在, 평균, 도로명`,
  count: `count, cnt, number, num, no, nr, nb, n, total, número, numéro, cantidad, quantidade, anzahl,
    nummer, aantal, liczba, sayısı, jumlah, количество, номер, عدد, رقم, 数, 數, 数量, 人数, 件数, 番号, 号码,
    수, 번호`,
  review: `review, reviews, vote, votes, クチコミ, reseña, opinión, comentario, avaliações, avis, rezension, recensioni,
    recensie, opinii, yorum, ulasan, отзывы, отзывов, مراجعات, 评论, 評論, 点评, 评价, 口コミ, レビュー, 리뷰`,
  opening: `open, opening, operating, working, trading, apertura, atención, funcionamento, ouverture,
    otwarcia, çalışma, buka, работы, عمل, 营业, 營業, 営業, 영업, 운영`,
  time: 'time, zeit, tijd, время, режим, график, أوقات, 时间, 时段, 時間, 시간',
  name: `denominación, denominazione, bezeichnung, наименование, adı, isim, nama, اسم, नाम, 名, 명,
    이름`,
  type: `rubro, cocina, cozinha, culinária, activité, actividad, küche, branche, art, tipologia, cucina,
    kategoria, kategori, тип, категория, кухня, نوع, فئة, تصنيف, 種類, 종류, 분류`,
  area: `distrito, colonia, zona, arrondissement, bezirk, stadtbezirk, ortsteil, quartiere, wijk,
    dzielnica, mahalle, ilçe, район, حي, منطقة, 地区, エリア, 지역`,
  city: 'localidad, comune, gemeinde, stad, plaats, miasto, şehir, kota, مدينة, शहर, 도시',
  address: 'morada, alamat, عنوان, पता, 所在地, 소재지',
  street: 'rua, logradouro, straat, ulica, улица, شارع',
  latitude: 'latitudine, breite, enlem',
  longitude: 'longitudine, länge, boylam',
  score: `star, calificación, puntuación, valoración, nota, note, avaliação, valutazione, punteggio,
    beoordeling, ocena, puan, рейтинг, оценка, تقييم, 評価, 평점, 별점`,
  avgPrice: 'preço, prezzo, prijs, cena, fiyat, harga, цена, чек, سعر, 予算, 가격',
  openHours:
    'timing, heures, horas, orario, orari, openingstijden, godziny, saatleri, jam, часы, ساعات, 利用可能日時特記事項',
  phone: 'fone, telefoon, telepon, телефона, هاتف',
  website:
    'internet, link, webpage, internetowa, strona, сайта, 网站, 網站, ウェブサイト, 웹사이트',
  images: 'foto, imagen, imagem, immagine, bild, фото, صورة, 画像, 사진',
} as const satisfies Partial<Record<Field, string>> & Record<string, string>;

/** The kinds of word that a header has, in alphabetical order, where they are not just one field. */
export const PHRASES: Readonly<Record<string, Field>> = {
  'name type': 'type',
  'area name': 'area',
  'city name': 'city',
  'name street': 'street',
  'address street': 'address',
  'count street': 'houseNumber',
  'review score': 'score',
  review: 'commentCount',
  'count review': 'commentCount',
  'count score': 'commentCount',
  // In French, "nombre" is a number.
  'name review': 'commentCount',
  'opening time': 'openHours',
  'openHours opening': 'openHours',
  'count phone': 'phone',
  'address website': 'website',
  'images website': 'images',
};

/** With one of these, a header such as `Owner name` is not the shop's name. */
export const OTHERS_WITH_NAMES =
  /owner|manager|person|first|last|sur|user|contact|customer|author|review|inspector|file|layer|product|item|dish|menu|brand|chain|propri|respons|gerant|inhaber|titular|prenom|vorname|nachname/;
