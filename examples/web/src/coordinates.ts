import type { PointInput } from './generated/graphql.ts';

const NUMBER = String.raw`(\d+(?:\.\d+)?)`;
/** A sign, degrees, and perhaps minutes and seconds. */
const ANGLE = `([+-]?)${NUMBER}(?: *°(?: *${NUMBER} *'(?: *${NUMBER} *(?:"|''))?)?)?`;
const PAIR = new RegExp(`^[ ([]*${ANGLE}[ ,;/]+${ANGLE}[ )\\]]*$`);

function toDegrees([sign, degrees, minutes, seconds]: (string | undefined)[]): number {
  const size = Number(degrees) + Number(minutes ?? 0) / 60 + Number(seconds ?? 0) / 3600;
  return sign === '-' ? -size : size;
}

/** Reads `51.5, -0.12`, `51,5 -0,12`, `51.5° N, 0.12° W`, `51°30'0"N 0°7'12"W` and the like. */
export function parsePoint(typed = ''): PointInput | undefined {
  let text = typed.replaceAll('º', '°').normalize('NFKC').toUpperCase().trim();
  text = text.replace(/[−–]/g, '-').replace(/[′’]/g, "'").replaceAll('”', '"');
  // "7 11" is a shop's name.
  if (/^\d+[ /]+\d+$/.test(text)) return undefined;
  // A comma is a decimal mark unless points are, or it is all that parts the two numbers.
  if (!/\.|^\D*\d+,\d+\D*$/.test(text)) text = text.replace(/(\d+),(\d+)/g, '$1.$2');

  const compass = text.match(/[NSEW]/g)?.join('') ?? 'NE';
  const match = PAIR.exec(text.replace(/[NSEW]/g, ' '));
  if (!match || !/^([NS][EW]|[EW][NS])$/.test(compass)) return undefined;
  const angles = [toDegrees(match.slice(1, 5)), toDegrees(match.slice(5))];
  const [north = 0, east = 0] = /^[NS]/.test(compass) ? angles : angles.reverse();
  const latitude = compass.includes('S') ? -Math.abs(north) : north;
  const longitude = compass.includes('W') ? -Math.abs(east) : east;
  const onEarth = Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180;
  return onEarth ? { latitude, longitude } : undefined;
}
