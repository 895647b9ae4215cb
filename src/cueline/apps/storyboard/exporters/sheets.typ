// A storyboard in rows. A row grows, and may run over pages, if its words need the room.
#import "text.typ": data, families, fitted, written

#let (paper, cell, frame) = ("paper", "cell", "frame").map(name => data.grid.at(name).map(side => side * 1pt))
#let (margin, head, gap) = ("margin", "head", "gap").map(name => data.grid.at(name) * 1pt)
#let (columns, beside) = (data.grid.columns, data.grid.beside)
#let quiet = luma(95)
#let apart = if beside { 9pt } else { 5pt }
#let room = if beside {
  (cell.at(0) - frame.at(0) - apart, cell.at(1))
} else {
  (cell.at(0), cell.at(1) - frame.at(1) - apart)
}

#set text(font: families, size: 9pt)
#set par(leading: 0.5em, spacing: 0.75em)
#set page(
  width: paper.at(0),
  height: paper.at(1),
  margin: (top: head, rest: margin),
  header: grid(
    columns: (1fr, auto),
    gutter: 2em,
    text(weight: "semibold", data.title.clusters().slice(0, calc.min(90, data.title.clusters().len())).join()),
    context text(fill: quiet, str(data.after + here().page())),
  ),
)

// A move's first and last framing, with an arrow from each corner of one to the other.
#let camera-move(start, end, size) = {
  let (first, last) = (rgb("#1565c0"), rgb("#c62828"))
  let corner(crop, across, down) = (
    (crop.at(0) + across * crop.at(2)) * size.at(0),
    (crop.at(1) + down * crop.at(2)) * size.at(1),
  )
  let framing(crop, paint, dash, word, spot) = {
    let (x, y) = corner(crop, 0, 0)
    place(dx: x, dy: y, block(width: crop.at(2) * size.at(0), height: crop.at(2) * size.at(1), {
      place(rect(width: 100%, height: 100%, stroke: (paint: paint, thickness: 1.2pt, dash: dash)))
      place(spot + center, block(fill: paint, inset: 1.5pt, text(fill: white, size: 5.5pt, weight: "bold", word)))
    }))
  }
  if start == end { return framing(end, last, none, "FRAME", bottom) }
  framing(start, first, "dashed", "START", top)
  framing(end, last, none, "END", bottom)
  for (across, down) in ((0, 0), (1, 0), (0, 1), (1, 1)) {
    let (from, to) = (corner(start, across, down), corner(end, across, down))
    let (dx, dy) = ((to.at(0) - from.at(0)).pt(), (to.at(1) - from.at(1)).pt())
    if calc.abs(dx) + calc.abs(dy) < 6 { continue }
    let barb(turn) = {
      let angle = calc.atan2(dx, dy) + turn
      (to.at(0) - 5pt * calc.cos(angle), to.at(1) - 5pt * calc.sin(angle))
    }
    place(line(start: from, end: to, stroke: 0.9pt + last))
    place(polygon(fill: last, to, barb(22deg), barb(-22deg)))
  }
}

#let picture(shot, share) = block(width: frame.at(0) * share, height: frame.at(1) * share, breakable: false, {
  if shot.picture != none { place(image("/" + shot.picture, width: 100%, height: 100%, fit: "stretch")) }
  place(rect(width: 100%, height: 100%, stroke: 0.6pt))
  if shot.move != none { camera-move(..shot.move, frame.map(side => side * share)) }
  if shot.gap {
    place(center + horizon, block(fill: rgb("#b3261e"), inset: 5pt, {
      text(fill: white, weight: "bold", "DRAFT: frame to come")
    }))
  }
  if shot.opens and shot.heading != "" { place(hide(box(width: 0pt, height: 0pt, heading(shot.heading)))) }
})

#let words(shot) = {
  text(weight: "bold", written(shot.number + "  " + shot.heading))
  if shot.facts != "" { text(fill: quiet, written(shot.facts)) }
  for title in shot.titles { text(weight: "semibold", written("“" + title + "”")) }
  if shot.action != "" { written(shot.action) }
  for line in shot.lines {
    block(width: 100%, inset: (left: 0.7em, y: 0.1em), stroke: (left: 0.7pt + luma(170)), {
      set par(spacing: 0.5em)
      if line.who != "" { text(weight: "semibold", size: 0.9em, written(line.who)) }
      written(line.text)
    })
  }
  if shot.notes != "" { text(fill: quiet, style: "italic", written(shot.notes)) }
}

#let panel(shot) = {
  let most = if cell.at(0) > 400pt { 11pt } else { 9pt }
  let body = fitted(words(shot), ..room, most, 6.5pt)
  let over = calc.max(measure(body).height - room.at(1), 0pt)
  // A frame gives up to half its height, so that a page keeps its number of panels.
  let given = if beside or over > frame.at(1) / 2 { 0pt } else { over }
  let parts = (picture(shot, 1 - given / frame.at(1)), body)
  (body: grid(columns: if beside { 2 } else { 1 }, gutter: apart, ..parts), over: over - given)
}

#for shots in data.shots.chunks(columns) {
  context {
    let panels = shots.map(panel)
    let row = grid(columns: (cell.at(0),) * columns, column-gutter: gap, ..panels.map(each => each.body))
    let height = cell.at(1) + calc.max(..panels.map(each => each.over))
    if height <= paper.at(1) - head - margin {
      block(height: height, breakable: false, spacing: gap, row)
    } else {
      block(spacing: gap, row)
    }
  }
}
