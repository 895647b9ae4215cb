// How a stroke looks. It has a `tool`, a `colour`, a `width`, and `points` of `{x, y, pressure}`.

const ERASER_WIDTHS = 5;

/** Half pressure, which is what a mouse has, gives the width that was chosen. */
const widthAt = (width, { pressure }) => width * (0.2 + 1.6 * pressure);
const between = (a, b) => [(a.x + b.x) / 2, (a.y + b.y) / 2];

export function drawStroke(pen, { tool, colour, width, points }) {
  pen.save();
  Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineCap: "round", lineJoin: "round" });
  if (tool === "eraser") pen.globalCompositeOperation = "destination-out";
  if (tool === "arrow") arrow(pen, points[0], points.at(-1), width);
  else line(pen, points, tool === "eraser" ? width * ERASER_WIDTHS : width);
  pen.restore();
}

/** It curves from the middle of one step to the middle of the next, which smooths a quick hand. */
function line(pen, points, width) {
  points.forEach((point, index) => {
    const [x, y] = between(point, points[index + 1] ?? point);
    pen.lineWidth = widthAt(width, point);
    pen.beginPath();
    pen.moveTo(...between(points[index - 1] ?? point, point));
    // A path of no length is not drawn, and a tap must leave a dot.
    pen.quadraticCurveTo(point.x, point.y, x + 0.01, y);
    pen.stroke();
  });
}

function arrow(pen, tail, tip, width) {
  const length = Math.hypot(tip.x - tail.x, tip.y - tail.y);
  const head = Math.min(24 + width * 3.5, length);
  pen.translate(tail.x, tail.y);
  pen.rotate(Math.atan2(tip.y - tail.y, tip.x - tail.x));
  pen.fillRect(0, -width * 0.75, length - head + 1, width * 1.5);
  pen.beginPath();
  pen.moveTo(length, 0);
  pen.lineTo(length - head, head * 0.45);
  pen.lineTo(length - head, -head * 0.45);
  pen.fill();
}
