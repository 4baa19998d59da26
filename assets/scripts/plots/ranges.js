// Where a plot's axes are: where the figure has them, where the user has zoomed to, or where a drag has found them.
/** @import { Fields } from "../core/types.js" */

const AXES = ["xaxis", "yaxis"];

export class Ranges {
  /** @type {Map<string, {meaning: string, range: number[], zoom: number[] | null}>} */
  #axes = new Map();
  /** It is true while an axis is held away from the figure's own range. */
  areHeld = false;

  /**
   * Take the ranges of a new layout. An axis that has another title or type starts afresh, unless the figure's
   * `meta.same_axes` says that its titles are only other words for the same axes.
   * @param {Fields} layout
   * @param {boolean} holdStill If it is true, an axis stays where it is, unless the data have left it altogether.
   */
  follow(layout, holdStill) {
    this.areHeld = false;
    for (const name of AXES.filter((name) => layout[name]?.range)) {
      const { type, title, range } = layout[name];
      const meaning = `${type} ${layout.meta?.same_axes ? "" : title?.text}`;
      const before = this.#axes.get(name);
      const now = { meaning, range, zoom: before?.meaning === meaning ? before.zoom : null };
      const middle = (range[0] + range[1]) / 2;
      if (holdStill && before?.meaning === meaning && before.range[0] <= middle && middle <= before.range[1]) {
        now.range = before.range;
      }
      this.#axes.set(name, now);
      this.areHeld ||= String(now.range) !== String(range);
    }
  }

  /**
   * @param {string} name
   * @param {number[]} range
   */
  zoom(name, range) {
    const axis = this.#axes.get(name);
    if (axis) axis.zoom = range;
  }

  /** Forget the zoom, so that the next figure has its own ranges. */
  reset() {
    this.#axes.clear();
  }

  get areZoomed() {
    return [...this.#axes.values()].some(({ zoom }) => zoom);
  }

  /**
   * Return a copy of a layout that has these ranges. A zoom wins over all else.
   * @param {Fields} layout
   */
  appliedTo(layout) {
    const applied = { ...layout };
    for (const [name, { zoom, range }] of this.#axes) {
      if (layout[name]?.range) applied[name] = { ...layout[name], range: [...(zoom ?? range)] };
    }
    return applied;
  }
}
