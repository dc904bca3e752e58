// Deciding whether a key belongs to the panel's focused control, or is a shortcut.
import { element } from './panel.js';

/** Keys that no number contains. E is left out, since it begins an exponent. */
const NOT_IN_NUMBERS = /^(Key[WASDQFG]|Arrow(Up|Down)|Page\w+)$/;

let edited = false;
/** The pointer has gone back to the scene since the control was used. */
let left = false;

const isText = (control) => control.matches('input[type="text"]');

function keepsKey(control, code) {
  if (left) return false;
  if (!isText(control)) return /^(Arrow|Page)/.test(code);
  if (/^(Escape|Enter|NumpadEnter)$/.test(code))
    return code !== 'Escape' && !control.validity.valid;
  const isComplete =
    control.value !== '' &&
    control.validity.valid &&
    control.selectionStart === control.selectionEnd;
  return !(isComplete && NOT_IN_NUMBERS.test(code));
}

/**
 * Says where a key press goes: to the `control`, to the `scene` as a shortcut, or `nowhere` when it
 * only ends the editing of a field.
 */
export function routeKey(event) {
  const control = document.activeElement;
  if (!control.matches('select, input[type="text"], input[type="range"]')) return 'scene';
  const isShortcut = /^(Key[WASDQEFG]|Digit[1-5]|Arrow\w+|Page\w+|Escape)$/.test(event.code);
  const endsEditing = isText(control) && /^(Escape|Enter|NumpadEnter)$/.test(event.code);
  if (!(isShortcut || endsEditing) || keepsKey(control, event.code)) return 'control';
  event.preventDefault();
  element('canvas').focus();
  return endsEditing ? 'nowhere' : 'scene';
}

export function trackFocus() {
  const panel = document.querySelector('aside');
  panel.addEventListener('focusin', () => (edited = left = false));
  panel.addEventListener('pointerdown', () => (left = false));
  panel.addEventListener('input', () => ([edited, left] = [true, false]));
  // A pointer that is moved aside before anything is typed does not end the editing.
  document.querySelector('main').addEventListener('pointerenter', () => {
    left = edited || !isText(document.activeElement);
  });
  element('fov').addEventListener('pointerup', () => element('canvas').focus());
  for (const list of panel.querySelectorAll('select')) {
    list.addEventListener('change', () => element('canvas').focus());
  }
}
