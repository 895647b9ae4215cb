"""Common words that are never mistaken for a name when a model's text is checked."""

_WORDS = """
a about absolute across after afternoon again ah ahead air airwave all almost along already alright
also always amazing an and another any anyhow anyway are aren't around as at away awesome back be
beat beautiful beauty because been before behind being best better between big bit both breathe
brilliant bring brought but by call calm can can't catch change charming check cheers chill classic
close come continue cool could cup dance dark day dear deep delightful dial did didn't do does
doesn't don't done down dream dreamy drift ear early ease easy either else end enjoy enough even
evening ever every everybody everyone everything exact excellent fabulous fade fantastic far
favorite favourite feel few final find fine first float flow folk follow for fresh friend from fun
gem gentle gently get give glad go gone good goodness gorgeous got grab great greeting groove had
hang happy has have he hear heard hello her here hey hi him his hmm hold home honest hope hour how
however if imagine in indeed into is isn't it just keep kick kind know ladies last late later lean
leave let life light like line linger listen listener little live long look love lovely made magic
make many may maybe me meantime meanwhile mellow melody mm mmm moment mood more morning most move
much music my near need never new next nice night no nobody not nothing now number of off oh ok okay
old on once one only onward ooh or other our out over own peace people perfect perhaps piece play
please plenty pretty pure put quick quiet quite radio rather ready real record relax remember rest
rhythm right roll round same say second see set settle shall she shift should show simple simply
since sink sip sit sleep slip slow smooth so soft some somebody someone something sometimes song
soon soul sound speak special spin splendid stand start station stay steady step stick still stop
straight stuff such superb sure sweet switch take talk tell than thank that the their them then
there these they thing think this those though through till time timeless to today together tomorrow
tonight too track treat true truly tune turn two under until unwind up us very vibe wait want warm
was wasn't way we welcome well went were what whatever when where wherever whether whew which while
who whoa why will wind with without won't wonderful would wow wrap yeah yep yes yet you your yours
"""
EVERYDAY = frozenset(_WORDS.split())
