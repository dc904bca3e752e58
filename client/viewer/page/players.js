// The set that interest keeps for one of an instance's viewers, which the page calls players.
import { MOVER, NONE } from './daemon.js';
import { boxAt } from './level.js';
import { Overlay } from './overlays.js';
import { EYE, IN_SET, NOT_IN_SET } from './palette.js';
import * as panel from './panel.js';
import { pointAt } from './polygons.js';
import { Vector3 } from './three.js';

export class Players {
  /** The ids in the chosen player's set, or null while no player is shown. */
  set = null;
  #state = '';
  #lines = new Overlay('lines', IN_SET, { occludedOpacity: 0.5 });
  #sent = new Overlay('points', IN_SET, { size: 14, occludedOpacity: 1 });
  #withheld = new Overlay('points', NOT_IN_SET, { size: 14, occludedOpacity: 1 });
  #eye = new Overlay('points', EYE, { size: 16, occludedOpacity: 1 });

  /** Reads the set as the game server last left it. Returns whether anything changed. */
  async follow(client) {
    const asked = panel.element('player').value;
    const viewers = await client.ask('viewers', { sets: asked ? [asked] : [] });
    const ids = Array.from(viewers.ids, String);
    // A player who has left stays chosen, in case they return. The choice may also have changed.
    const chosen = panel.element('player').value;
    const choices = [...new Set([...ids, chosen])].filter(Boolean).map((id) => [id, id]);
    panel.setOptions('player', [['', 'none'], ...choices], chosen);
    panel.element('player-section').hidden = choices.length === 0;

    const index = ids.indexOf(asked);
    this.id = asked;
    this.set = index < 0 ? null : viewers.movers;
    this.team = viewers.teams[index];
    this.eye = index < 0 ? null : pointAt(viewers.eyes, index);
    const before = this.#state;
    this.#state = [asked, this.set, this.team, this.eye?.toArray()].join('/');
    return this.#state !== before;
  }

  /** Takes a MoversResult. */
  draw(movers) {
    const members = new Set(this.set);
    const [sent, withheld] = [[], []];
    for (let i = 0; this.set && i < movers.ids.length; i++) {
      if (movers.objects[i] !== MOVER) continue;
      const centre = boxAt(movers.bounds, i).getCenter(new Vector3());
      (members.has(movers.ids[i]) ? sent : withheld).push(centre);
    }
    this.#lines.draw(sent.map((centre) => [this.eye, centre]));
    this.#sent.draw(sent);
    this.#withheld.draw(withheld);
    this.#eye.draw(this.set ? [this.eye] : []);
    panel.setText('told', this.#summarise(sent.length, sent.length + withheld.length));
  }

  #summarise(sentCount, moverCount) {
    if (!this.set) return this.id ? `Player ${this.id} has left.` : '';
    const team = this.team === NONE ? '' : `, of team ${this.team},`;
    const share = `${sentCount} of ${panel.counted(moverCount, 'mover')}`;
    return `Player ${this.id}${team} is told about ${share}: the green ones.`;
  }
}
