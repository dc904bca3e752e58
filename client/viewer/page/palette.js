// What the colours mean. Those that must be told apart differ in lightness as well as hue.
import { Color } from './three.js';

export const SKY = 0x10141c;
export const PROBE_SKY = 0x35527a;
export const UNSEEN = 0x4d586e;
export const SEEN = 0xf2bd62;
export const LOOSE_UNSEEN = 0x7c72b0;
export const LOOSE_SEEN = 0xfff6d8;
export const CHOSEN = 0xff7ad9;
export const VIEW = 0x3fd0f0;
export const CLUSTER = 0x8794ad;
export const REACHED = 0xffffff;
export const PORTAL = 0x8fa2ff;
export const OPEN = 0x5fe39a;
export const SHUT = 0xff4f62;
export const DRAWN = 0x63b7ea;
export const CLIPPED = 0xff8a3d;
export const LODS = [0xf7e069, 0x4fbf8b, 0x5b6fe0];

/** Golden steps of hue keep neighbours far apart. */
export function surfaceColour(surface) {
  return new Color().setHSL((0.25 + surface * 0.618034) % 1, 0.45, 0.55 + 0.08 * (surface % 3)).getHex();
}
