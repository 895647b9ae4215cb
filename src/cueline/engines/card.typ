// A shot's placeholder. The foot of the frame is left clear for subtitles.
#import "text.typ": data, families, fitted, narrowed, written

#let (width, height) = (data.width * 1pt, data.height * 1pt)
#let unit = calc.min(width / 80, height / 72)
#let hue = data.hue * 1deg
#let accent = oklch(82%, 0.11, hue)
#let inner = width - 20 * unit

#set page(width: width, height: height, margin: 0pt, fill: oklch(24%, 0.035, hue))
#set text(font: families, fill: oklch(96%, 0.01, hue))
#set par(leading: 0.55em)

#place(rect(width: 1.2 * unit, height: 100%, fill: accent))

#place(dx: 10 * unit, dy: 7 * unit, {
  set text(fill: accent, weight: "semibold", tracking: 0.06em)
  context fitted(written(data.heading), inner, 7 * unit, 3.3 * unit, 1.8 * unit)
})

#let speakers = if data.speakers.len() > 0 {
  // With no action to show, the names are the picture.
  let letters = data.speakers.map(name => name.clusters().len() + 2).sum()
  let large = calc.clamp(1.1 * inner.pt() / letters, 2.5 * unit.pt(), 7 * unit.pt()) * 1pt
  let size = if data.text == "" { large } else { 2.5 * unit }
  set text(size: size, weight: "semibold", tracking: 0.08em, fill: accent)
  let name(speaker) = box(
    stroke: 0.15 * unit + accent,
    radius: 1.2em,
    inset: (x: 0.8em, y: 0.52em),
    speaker,
  )
  block(width: inner, data.speakers.map(name).join(h(1.4 * unit, weak: true)))
}

#place(dx: 10 * unit, dy: 15 * unit, context {
  let room = height - 29 * unit
  let below = if speakers == none { 0pt } else { measure(speakers).height + 4 * unit }
  let action = if data.text != "" {
    fitted(written(data.text), inner, room - below, narrowed(data.text, inner, 6 * unit), 1.6 * unit)
  }
  let parts = (action, speakers).filter(part => part != none)
  block(height: room, align(horizon, stack(spacing: 4 * unit, ..parts)))
})
