// What the colours mean. Those that must be told apart differ in lightness as well as hue.
import { Color } from './three.js';

export const SKY = 0x10141c;
export const PROBE_SKY = 0x35527a;
export const UNSEEN = 0x3a4464;
export const SEEN = 0xe07c2c;
export const SCENERY_SEEN = 0x86878c;
export const LANDSCAPE_SEEN = 0x5f7662;
export const MARKER_UNSEEN = 0x8a70d8;
export const MARKER_SEEN = 0x8fe03a;
export const SELECTED = 0xff7ad9;
export const VIEW = 0x3fd0f0;
// A light multiplies a colour by 1 + itself. The result must not resemble another in the legend, so
// the colourings that use every hue have a white light.
export const VIEW_LIGHT = 0x4888b8;
export const WHITE_LIGHT = 0x484848;
export const CLUSTER = 0x8794ad;
export const REACHED = 0xffffff;
export const PORTAL = 0x8fa2ff;
export const OPEN = 0x5fe39a;
export const SHUT = 0xff4f62;
export const EYE = 0xffffff;
export const IN_SET = 0x5fe39a;
export const NOT_IN_SET = 0xff4f62;
export const DRAWN = 0x63b7ea;
export const CLIPPED = 0xff8a3d;
export const VOLUMES = { water: 0x2f8cff, slime: 0xa8e02a, lava: 0xff3c0a, trigger: 0xffe14a };
export const LODS = [0xf7e069, 0x4fbf8b, 0x5b6fe0];

/** Hues step by the golden ratio, so that consecutive surfaces look different. */
export function surfaceColour(surface) {
  return new Color()
    .setHSL((0.25 + surface * 0.618034) % 1, 0.45, 0.55 + 0.08 * (surface % 3))
    .getHex();
}
