// A panel's placeholder: a figure for each speaker, over the description. Balloons go above.
#import "text.typ": data, families, fitted, written
#import "scenery.typ": backdrop, figure-at, height, hue, ink, width

// Sizes are those of the printed page, whatever the panel's own.
#let point = data.scale * 1pt
#let pad = calc.min(6 * point, width / 20)

#set page(width: width, height: height, margin: 0pt)
#set text(font: families, fill: oklch(95%, 0.02, hue), style: "italic")
#set par(leading: 0.5em)

#context {
  let words = if data.text != "" {
    fitted(written(data.text), width - 2 * pad, height * 0.22, 7.5 * point, 2 * point)
  }
  let strip = if words == none { 0pt } else { measure(words).height + 2 * pad }
  let ground = height - strip
  backdrop(0.68 * ground / height)

  let count = data.speakers.len()
  for (index, name) in data.speakers.enumerate() {
    let x = width * (index + 0.5) / count
    let size = calc.min(ground * 0.4, width / count * 0.85, 110 * point)
    figure-at(x, ground, size)
    set text(style: "normal", weight: "semibold", size: 6 * point, tracking: 0.06em)
    place(dx: x - size / 2, dy: ground - size * 0.3, box(width: size, height: size * 0.26, context {
      let shrink = calc.min(1, size * 0.75 / calc.max(measure(name).width, 1pt))
      align(center + horizon, text(size: 1em * shrink, name))
    }))
  }
  place(bottom, block(width: 100%, height: strip, inset: pad, fill: ink, words))
}
