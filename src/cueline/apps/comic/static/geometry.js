// A sheet's places are in points. On the page they are shares of its size.

export function position(element, [left, top, width, height], [across, down]) {
  const share = (length, whole) => `${(100 * length) / whole}%`;
  Object.assign(element.style, {
    left: share(left, across),
    top: share(top, down),
    width: share(width, across),
    height: share(height, down),
  });
  return element;
}

export const centreOf = ([left, top, width, height]) => [left + width / 2, top + height / 2];

/** How far across and down a box a point is, from 0 to 1. */
export const within = (point, box) =>
  point.map((value, axis) => Number(Math.min(Math.max((value - box[axis]) / box[axis + 2], 0), 1).toFixed(4)));
