// Sets each text to several line lengths, and answers with the sizes in ems.
#import "text.typ": data
#import "voices.typ": voiced, with-font

#let em = 10pt

#let settings(words) = {
  let set-in(string) = text(font: with-font(words.font), voiced(words.type, string, em))
  let body = set-in(words.text)
  let natural = measure(body).width / em
  let least = calc.max(0, ..words.longest.map(word => measure(set-in(word)).width / em))
  let round = calc.max(6, calc.sqrt(natural * 2.2))
  let limits = (round, round * 1.3, round * 1.8, round * 2.8, ..words.limits)
  for limit in limits.map(limit => calc.max(least, calc.min(limit, natural)) + 0.01).dedup() {
    let size = measure(body, width: limit * em)
    ((limit, size.width / em, size.height / em),)
  }
}

#context [#metadata(data.texts.map(settings)) <answer>]
