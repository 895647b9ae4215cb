// A cover's placeholder. Its title and author are lettered over the top and the foot.
#import "text.typ": data, families, fitted, written
#import "scenery.typ": backdrop, height, hue, ink, width

#set page(width: width, height: height, margin: 0pt)
#set text(font: families, fill: oklch(95%, 0.02, hue), style: "italic")
#set align(center)

#backdrop(0.55)
#place(bottom, rect(width: 100%, height: 22%, fill: ink))
#place(top + center, dy: height * 0.79, block(height: height * 0.1, align(horizon, context {
  fitted(written(data.text), width * 0.76, height * 0.085, width / 42, width / 120)
})))
