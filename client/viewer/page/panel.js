// The page's text and controls. Names come from level files, so they are only ever set as text.

/** @returns {any} The type depends on the id. */
export const element = (id) => document.getElementById(id);

function createElement(tag, ...children) {
  const created = document.createElement(tag);
  created.append(...children);
  return created;
}

export function number(value) {
  return String(Number(value.toFixed(Math.abs(value) < 1 ? 3 : 2)));
}

export function numbers(vector) {
  return vector.toArray().map(number).join(', ');
}

export function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** Leaves unchanged text alone, so that it can be selected. */
export function setText(id, text) {
  if (element(id).textContent !== text)
    element(id).replaceChildren(...(text ? [createElement('span', text)] : []));
}

export function settings() {
  const chosen = (name) => document.querySelector(`[name="${name}"]:checked`).getAttribute('value');
  return {
    views: element('views').checked,
    portals: element('portals').checked,
    clusters: element('clusters').checked,
    walkable: element('walkable').checked,
    volumes: element('volumes').checked,
    clouds: element('clouds').checked,
    backs: element('backs').checked,
    cutaway: element('cutaway').checked,
    tool: chosen('tool'),
    flying: chosen('navigation') === 'fly',
    colouring: element('colouring').value,
    shape: element('shape').value,
    fovDegrees: element('fov').valueAsNumber,
  };
}

/** Takes pairs of a value and its label. An unchanged list is left alone, since it may be open. */
export function setOptions(id, choices, chosen) {
  const select = element(id);
  const shown = Array.from(select.options, (option) => [option.value, option.textContent]);
  if (JSON.stringify(shown) !== JSON.stringify(choices)) {
    select.replaceChildren(...choices.map(([value, label]) => new Option(label, value)));
  }
  select.value = chosen;
}

export function showProgress(text, fraction) {
  element('loading').hidden = !text;
  element('loading').firstElementChild.textContent = text;
  element('loading').lastElementChild.value = fraction ?? 0;
}

export function showContents(level) {
  const { triangle_count: triangles, clusters, portals, volumes, warnings } = level.description;
  const parts = [
    counted(triangles, 'triangle'),
    counted(clusters.names.length, 'cluster'),
    counted(portals.names.length, 'portal'),
  ];
  if (volumes.names.length > 0) parts.push(counted(volumes.names.length, 'volume'));
  const undrawn = volumes.names.length - level.drawnVolumes.length;
  if (undrawn > 0) parts.push(`of which ${undrawn.toLocaleString('en')} cannot be drawn`);
  const note = level.isLarge ? '. Only those near the probe are drawn in full.' : '';
  setText('contents', parts.join(', ') + note);
  // A large world's tfrags are not fetched.
  const colouring = element('colouring');
  for (const option of colouring.options) {
    option.disabled = level.isLarge && ['clip', 'lod'].includes(option.value);
    if (option.disabled && option.selected) colouring.value = 'visible';
  }
  element('warnings').hidden = warnings.length === 0;
  element('warnings').firstElementChild.textContent = counted(warnings.length, 'warning');
  element('warnings').lastElementChild.replaceChildren(
    ...warnings.map((warning) => createElement('li', warning)),
  );
}

export function listDoors(level, toggle) {
  element('door-section').hidden = level.doors.length === 0;
  const labels = level.doors.map((door) => {
    const box = Object.assign(createElement('input'), {
      type: 'checkbox',
      value: door,
      onchange: () => toggle(door),
    });
    return createElement('label', box, ' ', level.portals.names[door] || `portal ${door}`);
  });
  element('doors').replaceChildren(...labels);
}

export function showDoors(shut, locked) {
  for (const box of element('doors').querySelectorAll('input')) {
    box.checked = shut.has(Number(box.value));
    box.disabled = locked.has(Number(box.value));
  }
}

/** Clears the panel when a world is no longer shown. */
export function clearWorld() {
  for (const id of ['contents', 'legend', 'times']) element(id).replaceChildren();
  for (const id of ['warnings', 'door-section', 'player-section']) element(id).hidden = true;
  clearAnswers();
}

export function clearAnswers() {
  setText('seen', '');
  setText('told', '');
  setText('answer', '');
}

export function showLegend(entries) {
  const items = entries.map(([colour, name]) => {
    const swatch = createElement('i');
    swatch.style.background = `#${colour.toString(16).padStart(6, '0')}`;
    return createElement('li', swatch, name);
  });
  element('legend').replaceChildren(...items);
}

export function showTimes(times) {
  const duration = (micro) => (micro < 1000 ? `${micro} µs` : `${(micro / 1000).toFixed(1)} ms`);
  const rows = [...times].flatMap(([name, micro]) => [
    createElement('dt', name),
    createElement('dd', duration(micro)),
  ]);
  element('times').replaceChildren(...rows);
}
