// Balloons and their tails, as lists of points.

// These use loops, since typst stores the result of every call.
#let _around(balloon, turns, inset: 0) = {
  let power = balloon.squareness
  let (x, y, width, height) = balloon.box
  for turn in turns {
    let (across, down) = (calc.cos(turn * 360deg), calc.sin(turn * 360deg))
    let reach = 1 / calc.norm(across, down, p: float(power))
    ((
      x + width / 2 + across * reach * (width / 2 - inset),
      y + height / 2 + down * reach * (height / 2 - inset),
    ),)
  }
}

#let _turns(count) = for step in range(count + 1) { (step / count,) }

#let _points(pairs) = for (x, y) in pairs { ((x * 1pt, y * 1pt),) }

// `count` points spaced evenly along the outline, however long and low it is.
#let _evenly(balloon, count, inset) = {
  let fine = _around(balloon, _turns(120), inset: inset)
  let lengths = for ((x, y), (to-x, to-y)) in fine.windows(2) { (calc.norm(to-x - x, to-y - y),) }
  let (stride, walked) = (lengths.sum() / count, 0)
  for (step, length) in lengths.enumerate() {
    if calc.floor((walked + length) / stride - 1e-6) > calc.floor(walked / stride - 1e-6) {
      (step / 120,)
    }
    walked += length
  }
}

#let _bumps(balloon, spacing, inset) = {
  let (.., width, height) = balloon.box
  _evenly(balloon, calc.clamp(int((width + height) * 1.7 / balloon.size / spacing), 8, 40), inset)
}

#let _burst(balloon) = {
  let turns = _bumps(balloon, 1.5, 0)
  let between = for (turn, next) in (turns + (1,)).windows(2) { ((turn + next) / 2,) }
  _around(balloon, turns).zip(_around(balloon, between, inset: balloon.size * 0.75)).join()
}

#let _tail(balloon) = {
  let (x, y, width, height) = balloon.box
  let (tip-x, tip-y) = balloon.tail
  let (from-x, from-y) = (x + width / 2, y + height / 2)
  let (across, down) = (tip-x - from-x, tip-y - from-y)
  let length = calc.max(calc.norm(across, down), 0.01)
  let inside = 1 / calc.max(calc.norm(2 * across / width, 2 * down / height), 1)
  (
    along: (share, aside) => {
      let part = inside + (1 - inside) * share
      (from-x + across * part - down / length * aside, from-y + down * part + across / length * aside)
    },
    root: -calc.min(inside * length, balloon.size * 1.2) / calc.max((1 - inside) * length, 0.01),
  )
}

#let _disc(centre, radius, ..style) = place(
  dx: (centre.at(0) - radius) * 1pt,
  dy: (centre.at(1) - radius) * 1pt,
  circle(radius: radius * 1pt, ..style),
)

// Drawn once stroked and once only filled, its parts merge into one outline.
#let outline(balloon, stroke) = {
  let style = (fill: white, stroke: stroke)
  let em = balloon.size
  if balloon.tail != none {
    let (along, root) = _tail(balloon)
    if balloon.type == "thought" {
      for (share, radius) in ((0.35, 0.33), (0.85, 0.19)) { _disc(along(share, 0), radius * em, ..style) }
    } else {
      let side = (along(root, em * 0.7), along(0.4, em * 0.34), along(1, 0))
      place(polygon(..style, .._points((..side, along(0.4, -em * 0.12), along(root, -em * 0.7)))))
    }
  }
  let inset = if balloon.type == "thought" { em * 0.95 } else { 0 }
  if balloon.type == "thought" {
    for centre in _around(balloon, _bumps(balloon, 1.35, inset), inset: inset) { _disc(centre, inset, ..style) }
  }
  let edge = if balloon.type == "shout" { _burst(balloon) } else {
    _around(balloon, _turns(72).slice(1), inset: inset)
  }
  place(polygon(..style, .._points(edge)))
}
