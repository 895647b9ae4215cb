"""The English phrases that say who comes, who goes, and who is only spoken of."""

import re

_AWAY = (
    r"(?:walk|run|storm|head|go|hurry|hurrie|rush|dash|race|stalk|stride|march|drive|ride|slip|"
    r"wander|stomp|shuffle|limp|sneak|trudge|speed|step|duck|bolt)(?:e?s)?"
)
EXIT = re.compile(
    r"(?<!\bto )(?<!n't )(?<!n’t )(?<!\bnot )(?<!\bthe )"
    r"\b(?:exits?|departs?|disappears?|vanish(?:es)?|flees?|"
    r"leaves?(?= *(?:$|[-.,;!…]|(?:the (?:room|house|office|building|stage|bar|shop|kitchen)|and|"
    r"with|without|through|in|\w+ly|too|again)\b))|(?:is|are|['’]s|['’]re) gone|"
    r"moves on(?=[.,])|(?:heads|goes) into the|"
    rf"{_AWAY} (?:\w+ly |back )?(?:away(?! from)|off(?! the| of| a )|outside|upstairs|downstairs|"
    r"(?:for|to|into) (?:his|her|another|the next|\w+['’]s|the(?= (?:\w+ |bath|bed)room))"
    r"[ \w]{0,9}room|"
    r"out(?= *(?:$|[-.,;!…]|(?:and|the door|of the (?:room|house|office|door))\b))))\b",
    re.I,
)
ENTRANCE = re.compile(
    r"\b(?:(?:re-?)?enters?|entering|arrives?|(?:re)?appears?(?! to\b)|emerges?|approach(?:es)?|"
    r"returns?(?= *(?:$|[-.,;]|with\b|from\b))|joins?|shows? up|pulls? up|"
    r"(?:walk|come|burst|step|rush|rushe|run|barge|stride|storm|stumble|hurrie|race|march|marche|slip|"
    r"wander|stroll|breeze|sweep)s? (?:\w+ly |back |\w+ing )?"
    r"(?:in(?! (?:the|a|front|circles|silence)\b)|inside|into the room|"
    r"up(?= *(?:[.,]|to|and|behind))|"
    r"through the door|out of|out from))\b",
    re.I,
)
REVEALS = re.compile(
    r"\b(?:enter|in (?:walks?|comes?|steps?)|opens?,? (?:to reveal|revealing))\b", re.I
)
# Before a name or after it, these show that its owner is somewhere else.
ELSEWHERE_BEFORE = re.compile(
    r"\b(?:(?:photo|photograph|picture|portrait|painting|image|memory|sign|trace|thought|voice|"
    r"sound|drawing|poster|thinks|thinking|dreams)s? (?:of|about)|(?:look|search|wait)\w* for|"
    r"(?:letter|note|text|message|call|gift) (?:from|to|for)|on the phone (?:with|to)|"
    r"dials|texts|phones|"
    r"remembers|misses|hears?|without|no|like|about) (?:[a-z]+ )?$",
    re.I,
)
ELSEWHERE_AFTER = re.compile(r" (?:is(?:n['’]t| not) (?:t?here|home)|is nowhere|\([OV]\.[SO]\.\))")
# What a paragraph names after one of these may be in it, and not in the room.
PICTURE = re.compile(
    r"\b(?:photos?|photographs?|pictures?|portrait|snapshot|polaroid|painting|video|footage|"
    r"memory|(?:on|onto) (?:the )?(?:screen|tv|television|monitor))\b",
    re.I,
)
CALL = re.compile(
    r"\b(?:dials|(?:answers|grabs|picks up|into|on) (?:the|his|her) (?:cell ?)?(?:phone|receiver)|"
    r"phone (?:rings|call))\b",
    re.I,
)
