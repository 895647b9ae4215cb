// Words on a dark plate, to lie over a film's picture. The page is as large as they need.
#import "text.typ": data, families, fitted, written

#let size = data.size * 1pt
#let inset = (x: 0.6 * size, y: 0.45 * size)
#let room = (data.width * 1pt - 2 * inset.x, data.height * 1pt - 2 * inset.y)

#set page(width: auto, height: auto, margin: 0pt, fill: none)
#set text(font: families, fill: white, size: size, weight: "semibold")
#set par(leading: 0.55em, spacing: 0.55em)

#context {
  let body = align(center, data.text.split("\n").map(written).join())
  let width = calc.min(measure(body).width + 1pt, room.at(0))
  block(fill: rgb(0, 0, 0, 170), inset: inset, radius: 0.15 * size, {
    fitted(body, width, room.at(1), size, size / 4)
  })
}
