// What every template shares: its data, and how people's text is set.

#let data = json(bytes(sys.inputs.data))

// The first comes with typst. The others are preferred, where installed, for what it lacks.
#let families = (
  "Libertinus Serif", "Noto Naskh Arabic", "Noto Sans Arabic", "Geeza Pro", "Noto Sans CJK JP",
  "Hiragino Sans",
)

#let _right-to-left = regex("^\P{L}*[\p{Arabic}\p{Hebrew}\p{Syriac}\p{Thaana}\p{Nko}]")
#let _unbroken = regex("[[\S]&&[\p{Latin}\p{Greek}\p{Cyrillic}[:punct:][:digit:]]]{30,}")
#let _tall = regex("[\p{Arabic}\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Devanagari}\p{Thai}]")

// A string as a paragraph, in its own direction, and breakable however long its words are.
#let written(string) = {
  let broken = string.replace(_unbroken, found => found.text.clusters().join("\u{200b}"))
  set text(dir: rtl) if string.contains(_right-to-left)
  set text(top-edge: 0.85em, bottom-edge: -0.15em) if string.contains(_tall)
  par(broken)
}

// `size`, or as little as half of it if the string's longest word would be too wide. Needs context.
#let narrowed(string, width, size) = {
  let longest = string.replace(_unbroken, " ").replace(_tall, " ").split().sorted(key: str.len)
  let needed = measure(text(size: size, longest.at(-1, default: ""))).width
  size * calc.clamp(0.94 * width / calc.max(needed, 1pt), 0.5, 1)
}

// The body at the largest size, from `most` down to `least`, at which it fits. Needs context.
#let fitted(body, width, height, most, least) = {
  let sized(size) = block(width: width, text(size: size, body))
  let size = most
  while size > least and measure(sized(size)).height > height {
    size = calc.max(least, size * 0.9)
  }
  sized(size)
}
