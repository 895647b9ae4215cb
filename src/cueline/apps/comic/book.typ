// A comic's sheets: the art, if it is given, under borders and lettering.
#import "text.typ": data, fitted, narrowed, written
#import "voices.typ": voiced, with-font
#import "outlines.typ": outline

#let ink = rgb("#16141a")
#let yellow = rgb("#ffd93b")

#set text(fill: ink)

#let at((x, y, width, height), body, ..style) = place(
  dx: x * 1pt,
  dy: y * 1pt,
  block(width: width * 1pt, height: height * 1pt, ..style, align(center + horizon, body)),
)

// Letters with an edge, which can be read over any art.
#let edged(body, fill, edge) = {
  let stroke = (paint: ink, thickness: edge, join: "round")
  place(center + horizon, text(fill: ink, stroke: stroke, body))
  place(center + horizon, text(fill: fill, body))
}

#let words(balloon) = {
  let body = voiced(balloon.type, balloon.text, balloon.size * 1pt)
  block(width: balloon.limit * balloon.size * 1pt, align(center, body))
}

#let lettered(balloons) = {
  let round = balloons.filter(balloon => balloon.type not in ("caption", "sfx"))
  for balloon in round {
    let dash = if balloon.type == "whisper" { (3pt, 2.5pt) }
    outline(balloon, (paint: ink, thickness: 1.7pt, dash: dash, join: "round"))
  }
  for balloon in round { outline(balloon, none) }
  for balloon in balloons {
    if balloon.type == "sfx" {
      at(balloon.box, rotate(-6deg, block(width: 100%, height: 100%, edged(words(balloon), yellow, 3pt))))
    } else {
      let style = if balloon.type == "caption" { (fill: rgb("#fff3c4"), stroke: 0.9pt + ink) } else { (:) }
      at(balloon.box, place(center + horizon, words(balloon)), ..style)
    }
  }
}

#let display(string, box, size, fill) = if string != "" {
  set text(weight: "bold")
  set par(leading: 0.3em)
  set align(center)
  let (.., width, height) = box
  at(box, context {
    let most = narrowed(string, width * 1pt, size)
    edged(fitted(written(string), width * 1pt, height * 1pt, most, 5pt), fill, size / 11)
  })
}

#let titled(cover, width, height) = {
  let band(top, tall) = (width * 0.07, height * top, width * 0.86, height * tall)
  if cover.side == "front" {
    display(cover.number, band(0.035, 0.04), 20pt, white)
    display(cover.title, band(0.09, 0.21), 70pt, yellow)
    display(cover.author, band(0.91, 0.05), 20pt, white)
  } else {
    display(cover.title, band(0.08, 0.08), 32pt, yellow)
    display((cover.number, cover.author).filter(part => part != "").join("  ·  ", default: ""), band(0.91, 0.05), 14pt, white)
  }
  if cover.text != "" {
    let (x, y, wide, tall) = band(if cover.side == "front" { 0.32 } else { 0.19 }, 0.4)
    set text(style: "italic", weight: "semibold")
    place(top + center, dy: y * 1pt, block(fill: rgb("#fff3c4"), stroke: 1pt + ink, inset: 14pt, context {
      align(center, fitted(written(cover.text), wide * 0.76pt, tall * 1pt, 15pt, 6pt))
    }))
  }
}

#for sheet in data.sheets {
  let (width, height) = sheet.paper
  set text(font: with-font(sheet.font))
  page(width: width * 1pt, height: height * 1pt, margin: 0pt, fill: none, {
    if sheet.picture != none {
      place(image("/" + sheet.picture, width: 100%, height: 100%, fit: "stretch"))
    }
    if sheet.bookmark != none { place(hide(heading(sheet.bookmark))) }
    for box in sheet.borders { at(box, none, stroke: 1.5pt + ink) }
    for gap in sheet.gaps {
      at(gap, place(bottom + center, dy: -10pt, block(fill: rgb("#b3261e"), inset: 5pt, {
        text(fill: white, weight: "bold", size: 9pt, "DRAFT: art to come")
      })))
    }
    lettered(sheet.balloons)
    if sheet.cover != none { titled(sheet.cover, width, height) }
    if sheet.folio != none { place(bottom + center, dy: -8pt, text(size: 8pt, str(sheet.folio))) }
  })
}
