// The text fields that hold numbers. Invalid text gets a message, and the last valid value stays.
import { element, setText } from './panel.js';
import { Vector3 } from './three.js';

const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const MAX_COORDINATE = 2 ** 30;

class InvalidText extends Error {}

/** The daemon takes 32-bit floats, in which 1e-60 is zero. */
const isZero = (value) => Math.fround(value) === 0;

function parseNumber(text) {
  if (!DECIMAL.test(text)) throw new InvalidText(`“${text}” is not a number.`);
  if (Math.abs(Number(text)) > MAX_COORDINATE) throw new InvalidText(`${text} is beyond ±2^30.`);
  return Number(text);
}

function parsePoint(text) {
  const parts = text.replace(/^[([]\s*|\s*[)\]]$/g, '').split(/\s*[,;\s]\s*/);
  if (parts.length !== 3 || parts.includes('')) throw new InvalidText('give three numbers.');
  return new Vector3(...parts.map(parseNumber));
}

function parseDirection(text) {
  const direction = parsePoint(text);
  if (direction.toArray().every(isZero)) throw new InvalidText('three zeros are no direction.');
  return direction;
}

function parseOptionalLength(text) {
  if (text === '') return undefined;
  const length = parseNumber(text);
  if (length < 0 || isZero(length)) throw new InvalidText('give a number above 0.');
  return length;
}

class Field {
  /** What was wrong with the text, or empty. */
  error = '';
  #shown = '';
  #validText = '';

  constructor(id, label, parse) {
    this.input = element(id);
    this.label = label;
    this.parse = parse;
    /** The last valid value. */
    this.value = undefined;
    this.input.addEventListener(
      'keydown',
      ({ code }) => code === 'Escape' && this.set(this.#validText),
    );
  }

  /** Parses the text, and returns whether it is valid. */
  read() {
    try {
      this.value = this.parse(this.input.value.trim());
      this.#validText = this.input.value;
      this.#setError('');
    } catch (error) {
      if (!(error instanceof InvalidText)) throw error;
      this.#setError(`${this.label}: ${error.message}`);
    }
    return !this.error;
  }

  set(text) {
    this.input.value = text;
    this.read();
  }

  /** Shows a value that changed elsewhere. Invalid text stays until that value changes. */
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
    setText('field-errors', errors.filter(Boolean).join('\n'));
  }
}

export const fields = {
  eye: new Field('eye', 'Eye', parsePoint),
  forward: new Field('forward', 'Forward', parseDirection),
  far: new Field('far', 'Far', parseOptionalLength),
  lodBase: new Field('lod-base', 'LOD base', parseOptionalLength),
  radius: new Field('radius', 'Radius', parseOptionalLength),
  height: new Field('height', 'Height', parseOptionalLength),
};
