"""The rules that `formats.matcher` applies, each of which proposes pairs. All are pure."""
