// Numbers and names as people read them.

export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

export const capitalised = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

export function clock(seconds) {
  const whole = Math.floor(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];

export function ago(moment, now = Date.now() / 1000) {
  const [unit, length] = UNITS.find(([, length]) => now - moment >= length) ?? [];
  return unit ? `${counted(Math.floor((now - moment) / length), unit)} ago` : "just now";
}

export const timeOfDay = (moment) => new Date(moment * 1000).toLocaleTimeString();
