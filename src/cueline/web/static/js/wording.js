// The server's messages also serve the command line. A page leaves out their advice about flags, and offers buttons.

const FLAG = /(^|[\s`(])--(draft|name|option|scenes|pages|only|kind|replace|yes)\b/;
const SENTENCES = /(?<=[.?]) (?=[A-Z])/;
const OTHER_WAY = /, or [^,]*--[a-z].*/;
// `column.NAME` is an example, which no button could apply.
const OPTION = /--option "(?!column\.NAME=)([^"=]+)=([^"]+)"/g;

export function withoutFlags(message) {
  const shortened = (line) => line.split(SENTENCES).map((sentence) => sentence.replace(OTHER_WAY, ".")).filter((sentence) => !FLAG.test(sentence)).join(" ");
  return message.split("\n").map(shortened).filter(Boolean).join("\n") || message;
}

/** The importer's options that a message suggests, each as `{label, option}`. */
export function suggestedOptions(message) {
  const label = (key, value) => {
    if (key === "fps") return `${value} frames a second`;
    return value === "ignore" ? `Import without “${key.replace("column.", "")}”` : `Use the ${key} “${value}”`;
  };
  return [...message.matchAll(OPTION)].map(([, key, value]) => ({ label: label(key, value), option: `${key}=${value}` }));
}
