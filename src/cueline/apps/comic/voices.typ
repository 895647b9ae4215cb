// How each type of balloon sets its words. Measuring and drawing both use this.
#import "text.typ": families, written

// The first of these that is installed letters a comic that names no font.
#let comic-faces = ("Comic Neue", "Comic Relief", "Chalkboard SE", "Comic Sans MS")

#let with-font(font) = if font == "" { comic-faces + families } else { (font, ..families) }

#let voiced(kind, string, size) = {
  set text(size: size, weight: "semibold")
  set par(leading: 0.46em, linebreaks: "optimized")
  set text(style: "italic", weight: "regular") if kind in ("whisper", "thought")
  set text(style: "italic") if kind == "caption"
  set text(weight: "bold", size: 1.12em) if kind == "shout"
  set text(weight: "bold", style: "italic", size: 2.8em, tracking: 0.03em) if kind == "sfx"
  show regex("\B\*{1,3}[^*\s]([^*]*[^*\s])?\*{1,3}\B"): stressed => {
    text(weight: "bold", style: "italic", stressed.text.trim("*"))
  }
  box(align(if kind == "caption" { start } else { center }, written(string)))
}
