// The text fields that hold numbers. Wrong text gets a message, and the last right value stays.
import { element, say } from './panel.js';
import { Vector3 } from './three.js';

const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const MAX_COORDINATE = 2 ** 30;

class WrongText extends Error {}

/** Rounds it as the daemon will, so that 1e-60 counts as zero. */
const isZero = (value) => Math.fround(value) === 0;

function parseNumber(text) {
  if (!DECIMAL.test(text)) throw new WrongText(`“${text}” is not a number.`);
  if (Math.abs(Number(text)) > MAX_COORDINATE) throw new WrongText(`${text} is beyond ±2^30.`);
  return Number(text);
}

function parsePoint(text) {
  const parts = text.replace(/^[([]\s*|\s*[)\]]$/g, '').split(/\s*[,;\s]\s*/);
  if (parts.length !== 3 || parts.includes('')) throw new WrongText('give three numbers.');
  return new Vector3(...parts.map(parseNumber));
}

function parseDirection(text) {
  const direction = parsePoint(text);
  if (direction.toArray().every(isZero)) throw new WrongText('three zeros are no direction.');
  return direction;
}

function parseOptionalLength(text) {
  if (text === '') return undefined;
  const length = parseNumber(text);
  if (length < 0 || isZero(length)) throw new WrongText('give a number above 0.');
  return length;
}

class Field {
  /** What was wrong with the text, or empty. */
  error = '';
  #shown = '';
  #rightText = '';

  constructor(id, label, parse) {
    this.input = element(id);
    this.label = label;
    this.parse = parse;
    /** The last right value. */
    this.value = undefined;
    this.input.addEventListener(
      'keydown',
      ({ code }) => code === 'Escape' && this.set(this.#rightText),
    );
  }

  /** Takes up what was typed, and returns whether it is right. */
  read() {
    try {
      this.value = this.parse(this.input.value.trim());
      this.#rightText = this.input.value;
      this.#setError('');
    } catch (error) {
      if (!(error instanceof WrongText)) throw error;
      this.#setError(`${this.label}: ${error.message}`);
    }
    return !this.error;
  }

  set(text) {
    this.input.value = text;
    this.read();
  }

  /** Follows a value that also changes elsewhere. Wrong text stays until that value changes. */
  show(text) {
    if (document.activeElement === this.input || (this.error && text === this.#shown)) {
      this.#shown = text;
    } else {
      this.set((this.#shown = text));
    }
  }

  #setError(error) {
    this.error = error;
    this.input.setCustomValidity(error);
    const errors = Object.values(fields).map((field) => field.error);
    say('field-errors', errors.filter(Boolean).join('\n'));
  }
}

export const fields = {
  eye: new Field('eye', 'Eye', parsePoint),
  forward: new Field('forward', 'Forward', parseDirection),
  far: new Field('far', 'Far', parseOptionalLength),
  lodBase: new Field('lod-base', 'LOD base', parseOptionalLength),
};
