"""The words that well-known templates leave in an article's text.

In a pattern, `{2}` and `{text}` are arguments, `{last}` is the last positional one and `{*}` is all of those. An empty
pattern also drops the links inside. `cite *` and `lang-*` stand for families. Of a template that is not here, the
cleaner keeps the links, and the positional arguments if it shares its line with text.
"""

_NAMES_BY_PATTERN = {
    "": """
        cite *, citation, vcite *, cita, cita *, citation *, cit *, sfn, sfnp, sfnm, sfnref, harv, harvp, harvnb,
        harvid, harvcol, harvcolnb, harvard *, r, rp, ref, refn, efn, efn-*, notetag, note, ref *, note *, reflist,
        refbegin, notelist, references, webarchive, wayback, dead *, isbn, issn, oclc, doi, pmid, jstor, google *, cn,
        fact, clarify, page *, url, official *, imdb *, dmoz, curlie, youtube, gutenberg *, librivox *, internet *,
        lsj, oed,
        ouvrage, article, lien web, literatur, internetquelle, kaynak *, web kaynağı, kitap kaynağı, haber kaynağı,
        ipa, ipa-*, ipa *, ipac-*, ipalink, ipablink, ipaslink, respell, audio, audio-*, pronunciation, pron-*, coord,
        coord *, flagicon, flagdeco, flagicon *, bandiera, anchor, anchors, in lang, lingue, color box, colorbox,
        about, for, other *, redirect, redirect2, redirect-*, distinguish, hatnote, nota disambigua, main, see also,
        further, vedi anche, portal, portal *, commons, commons *, commonscat, wiktionary, wikiquote, wikisource,
        wikisource-*, short description, use *, pp-*, defaultsort:, inflation, inflation-*, inflation/*, un population,
        bartable, party *, chset-*, pagebanner, geo, mapframe, increase, decrease, pad, spaces, disambiguation needed
    """,
    "{1}": """
        nowrap, nobr, small, smaller, big, larger, sup, sub, em, strong, var, mvar, abbr, tooltip, sic, center,
        smallcaps, sc, nobold, noitalic, vanchor, visible anchor, flag, flagu, flagcountry, ill, interlanguage *, lien,
        annotated link, unicode, polytonic, script/*, langue-*, formatnum:, val, nts, as of, circa, c., birth *,
        death *, start *, end *, dts, citazione necessaria, senza fonte, citation needed span, marriage, longitem, naz
    """,
    "{1}{text}": "lang-*",
    "{2}{text}": "lang, langx, langue, wikt-lang, rtl-lang, script, sort, dil, color, colour, legend",
    "{last}": "transl, transliteration, tlit, font color, resize, native phrase",
    "{1} {2}": "convert, cvt, sortname",
    "{1} {2} {3}": "nihongo",
    "{1}{2}{3}{4}{5}{6}{7}{8}{9}": "chem, linktext, not a typo",
    "{1} {c} {s} {t} {p}": "zh, lang-zh",
    "\n{*}\n": """
        plainlist, plain list, flatlist, hlist, ubl, ublist, unbulleted list, bulleted list, ordered list,
        collapsible list
    """,
    "\n{2}\n": "columns-list",
    "\n{1} {text} {quote}\n": """
        quote, blockquote, quotation, cquote, quote box, poem quote, poemquote, citazione, zitat, cita bloque, alıntı
    """,
    # Italian Wikipedia writes the first sentence of every biography with this one.
    "{Nome} {Cognome}, {LuogoNascita} {AnnoNascita}, {Attività} {Attività2} {Nazionalità} {PostNazionalità}": "bio",
    # Wikivoyage's listings.
    "{name} {alt} {content} {description}": "listing, marker, see, do, buy, eat, drink, sleep, go, city",
    " ": "nbsp, nbs, sp, space, thinsp, -, clear",
    "\n": "br, break, pb",
    " – ": "snd, spnd, spaced ndash, ndash, mdash, ·, dot, •, !, pipe",
    "-": "nbhyph, hyphen",
    "'": "', `",
    "'s": "'s",
    "=": "=",
}

PATTERNS = {name.strip(): pattern for pattern, names in _NAMES_BY_PATTERN.items() for name in names.split(",")}
