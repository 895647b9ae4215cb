// The backdrop of a comic's cards: a sky, a sun, ridges and figures, all drawn from the seed.
#import "text.typ": data

#let (width, height) = (data.width * 1pt, data.height * 1pt)
#let hue = data.hue * 1deg
#let ink = oklch(22%, 0.05, hue)

// A number from 0 to 1 that is the same for the same card and `index`.
#let chance(index) = calc.fract(calc.abs(calc.sin(calc.rem(data.seed, 9973) + index * 78.233)) * 437.5)

#let _ridge(level, swing, layer, fill) = {
  let (phase, waves) = (chance(layer) * 6.3, (2 + 3 * chance(layer + 9)) * width / height)
  let crest = range(49).map(step => {
    let along = step / 48
    let wave = calc.sin(phase + along * waves) + 0.35 * calc.sin(2 * phase + along * waves * 2.7)
    (width * along, height * (level + swing * wave))
  })
  place(polygon(fill: fill, (0pt, height), ..crest, (width, height)))
}

#let backdrop(horizon) = {
  let bands = 14
  for band in range(bands) {
    let down = band / (bands - 1)
    let fill = oklch(66% + 26% * down, 0.11 - 0.03 * down, hue + 70deg * down)
    place(dy: height * (horizon + 0.1) * band / bands, rect(width: 100%, height: height / 8, fill: fill))
  }
  let sun = calc.min(width, height) * (0.1 + 0.08 * chance(1))
  for (reach, alpha) in ((2.1, 14%), (1.5, 20%), (1, 90%)) {
    place(
      dx: width * (0.15 + 0.7 * chance(2)) - sun * reach,
      dy: height * horizon - sun * (reach + 0.5),
      circle(radius: sun * reach, fill: oklch(98%, 0.04, hue + 90deg, alpha)),
    )
  }
  _ridge(horizon, 0.03, 3, oklch(70%, 0.08, hue + 25deg))
  _ridge(horizon + 0.08, 0.025, 4, oklch(57%, 0.085, hue + 10deg))
  _ridge(horizon + 0.17, 0.015, 5, oklch(45%, 0.08, hue))
}

// Head and shoulders, `size` tall, standing on `ground`.
#let figure-at(x, ground, size) = {
  let half = size * 0.46
  place(dx: x - size * 0.22, dy: ground - size, ellipse(width: size * 0.44, height: size * 0.5, fill: ink))
  place(dx: x - half, dy: ground - size * 0.53, curve(
    fill: ink,
    curve.move((0pt, size * 0.55)),
    curve.cubic((0pt, size * 0.1), (half * 0.45, 0pt), (half, 0pt)),
    curve.cubic((half * 1.55, 0pt), (half * 2, size * 0.1), (half * 2, size * 0.55)),
    curve.close(),
  ))
}
