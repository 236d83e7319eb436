"""What a token is: the one statement of the rules, as regular expressions.

The compiled scanner builds its character tables from these classes, and is tested against
``token_pattern``.
"""

from functools import cache
from typing import Any

# A model keeps the version that it was trained with. Version 2 adds elisions, ordinals and more
# abbreviations, ends a sentence at a tab, and reads through ``repair``.
VERSION = 2

SPACE = r"[\p{White_Space}\p{Cc}\u200b\ufeff]"
# What stays with the character before it: accents, joiners, soft hyphens, skin tones.
MARK = r"[[\p{M}\p{Cf}\p{Emoji_Modifier}\uff9e\uff9f]--[\u200b\ufeff]]"
# These scripts put no space between words, so each character is a token.
IDEOGRAPH = r"[[\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&[\p{L}\p{Nl}]]"
LETTER = rf"[\p{{L}}--{IDEOGRAPH}--[\uff9e\uff9f\u02bc]]"
DIGIT = r"\p{Nd}"
UPPER = r"[\p{Lu}\p{Lt}]"
LOWER = r"\p{Ll}"
PICTOGRAPH = rf"[\p{{Extended_Pictographic}}--{LETTER}]"
FLAG_HALF = r"\p{Regional_Indicator}"
APOSTROPHE = r"['’\u02bc]"
WORD_JOINER = r"[_&@]"
NUMBER_JOINER = r"[\-/,:]"
REPEATING = r"[.\-!?*=_`'~+<>/#]"
URL_STOP = r"[<>\"“”«»]"
URL_TRAILER = r"[.,;:!?'’)\]}]"
SENTENCE_END = r"[.!?…。！？।؟]"
CLOSER = r"[\p{Pe}\p{Pf}\"']"
LINE_BREAK = r"[\n\r\v\f\x85\u2028\u2029]"
VOWEL = r"[aeiouyhàâäæéèêëìíîïòóôöœùúûüAEIOUYHÀÂÄÆÉÈÊËÌÍÎÏÒÓÔÖŒÙÚÛÜ]"
# What the scanner puts after a given token, which needs no context to be taken as one.
END_OF_GIVEN = "\x01"

URL_OPENINGS = ("http://", "https://", "ftp://", "www.")
CLITICS = ("s", "d", "m", "re", "ve", "ll")


def _words(listed: str) -> list[str]:
    return listed.split()


# These keep their full stop in any case, and a name may follow them.
TITLES = _words("""
    mr mrs ms messrs dr drs prof gen lt col maj sgt capt cmdr adm cpl pvt brig gov sen sens rep
    reps rev hon pres supt atty st mt ft vs sr sra srta sres dra lic ing gral sta sto dña avda
""")
# These keep it too, but may end a sentence.
ABBREVIATIONS = _words("""
    inc corp co ltd bros jr esq dept univ assn ave blvd rd hwy etc approx vol pp ext tel jan feb
    apr jun jul aug sep sept oct nov dec tues thu thur thurs fri ala ariz calif colo conn fla
    kan ky md mich minn neb nev okla tenn vt wis wyo cía ud uds pág núm ene abr dic
""")
# Without a capital these are ordinary words.
CAPITALISED_ABBREVIATIONS = _words("""
    Mass Ill Wash Miss Ore Pa Va Ga La Mo Del Ind Ark Mont Mar Fig
""")

# The rest came with version 2. One set serves all languages, so none is a common word of another.
MORE_TITLES = _words("""
    mx revd cllr insp lieut pfc spc hrn frl dipl mme mlle mgr ste srs sras dres arq excmo excma
    ilmo ilma exmo exma profa
""")
MORE_ABBREVIATIONS = _words("""
    figs eq cf viz pty bzw usw vgl ggf evtl inkl zzgl sog geb gest bspw bzgl ehem mio mrd jh jhd
    nr okt janv févr fév avr juil déc cie éd ltda fls págs aprox dpto admón fev
""")
# Only as they are spelled here.
SPELLED_ABBREVIATIONS = _words("""
    al ca Ca Hr Fr Hl Abs Bd bd Dez med MM Pr Av av env Cia Det Amb Dep Des Min Rel Cel Pe Eng
""")
# Only before a number.
NUMBERING_ABBREVIATIONS = _words("""
    nos art arts rs fl fig sec ch chap cap op
""")
# French and Italian words that lose their vowel to an apostrophe, which stays with them.
ELISIONS = _words("""
    c d j l m n s t qu jusqu lorsqu puisqu quoiqu un all dall dell nell sull coll quell quest
    anch dov com senz tutt
""")
# In German a number with a full stop is an ordinal after the first of these, or before the second.
BEFORE_ORDINALS = _words("""
    der die das dem den des am im vom zum zur beim ins ihr ihre ihrem ihren ihrer seine seinem
    seinen seiner jeden
""")
AFTER_ORDINALS = _words("""
    Januar Jänner Februar März April Mai Juni Juli August September Oktober November Dezember
    Okt Dez Jahrhundert Jahrhunderts Jahrtausend Jh FC Liga Bundesliga Spieltag Platz Mal Klasse
    Weltkrieg Geburtstag und bis oder
""")


def _any_case(words: list[str] | tuple[str, ...]) -> str:
    # Spelled out because the ignore-case flag also folds look-alikes such as the long s.
    return "|".join("".join(f"[{c}{c.upper()}]" for c in word) for word in words)


_ALPHANUMERIC = f"[{LETTER}{DIGIT}]"
_WORD_CHARACTER = f"[{LETTER}{DIGIT}{MARK}]"
_WORD_END = f"(?!{_WORD_CHARACTER})"
_CLITIC = f"{APOSTROPHE}(?:{_any_case(CLITICS)}){_WORD_END}"
_NEGATION = f"[nN]{APOSTROPHE}[tT]{_WORD_END}"
_JOINER = f"""(?:
      {WORD_JOINER}(?={_ALPHANUMERIC})                       # AT&T, snake_case, me@example
    | (?<={DIGIT}){NUMBER_JOINER}(?={DIGIT})                 # 11/9/89, 23,000
    | (?!(?<={LOWER})\\.{UPPER}{LOWER})\\.(?={_ALPHANUMERIC})  # 1.00, U.S, not "left.Then"
    | (?!{_CLITIC})(?<!{DIGIT}){APOSTROPHE}(?={LETTER})      # O'Neill
)"""
_URL_CHARACTER = f"[^{SPACE}{URL_STOP}]"
_INITIAL = f"[{UPPER}{LOWER}]{MARK}?"

_GAP = r"[ \xa0\n]"
_GIVEN = f"\\x{ord(END_OF_GIVEN):02x}"

_ADDED_TOKEN = f"""
      (?!D{APOSTROPHE}{UPPER})(?:{_any_case(ELISIONS)}){APOSTROPHE}  # l', not D'Angelo
      (?={VOWEL}|{DIGIT}|{_GIVEN})
    | (?: {_any_case(MORE_TITLES + MORE_ABBREVIATIONS)}
        | {"|".join(SPELLED_ABBREVIATIONS)}
        | [A-Za-zÀ-ÖØ-öø-þ]*[sS]tr                           # Hauptstr.
      ) \\.(?![{LETTER}{DIGIT}{MARK}.])
    | (?:{_any_case(MORE_TITLES)})(?<={LOWER})\\.(?={UPPER}{LOWER})
    | (?:{_any_case(NUMBERING_ABBREVIATIONS)}|No)\\.(?={_GAP}{DIGIT}|{_GIVEN})
    | [IVX]{{2,5}}\\.(?={_GAP}{LOWER}|{_GIVEN})              # Ludwig XIV. war
    | [0-9]{{1,3}}\\.(?={_GAP}(?:{"|".join(AFTER_ORDINALS)})(?!{LETTER})|{_GIVEN})
    | (?<=(?<!{LETTER})(?<!(?<!{LETTER})[Ii]{_GAP})(?:{_any_case(BEFORE_ORDINALS)}){_GAP})
      [0-9]{{1,3}}\\.(?={_GAP}{_ALPHANUMERIC})                # am 3. Tag, not "I am 25. We"
"""
_TOKEN = f"""
      (?:{_any_case(URL_OPENINGS)})
      (?:{URL_TRAILER}*+{_URL_CHARACTER})+
    | {_NEGATION}
    | {_CLITIC}
    | (?: {_INITIAL}                                         # M.
        | {LETTER}{{1,2}}(?:\\.(?!(?<={LOWER}\\.){UPPER}{LOWER}){LETTER}{{1,2}}){{1,5}}  # Ph.D.
        | {_any_case(TITLES + ABBREVIATIONS)}
        | {"|".join(CAPITALISED_ABBREVIATIONS)}
      ) \\.(?![{LETTER}{DIGIT}{MARK}.])
    | (?:{_any_case(TITLES)})(?<={LOWER})\\.(?={UPPER}{LOWER})  # Mr.Smith
    | {LETTER}(?:\\+\\+|\\#){_WORD_END}                        # C++
    | (?:[@\\#](?={LETTER}))?{_ALPHANUMERIC}(?:(?!{_NEGATION}){_WORD_CHARACTER}|{_JOINER})*+
    | {PICTOGRAPH}(?:(?<=\\u200d){PICTOGRAPH}|{MARK})*+
    | (?:{FLAG_HALF}{{2}}|(?P<repeated>{REPEATING})(?P=repeated)*+|[^{SPACE}]){MARK}*+
"""


@cache
def compiled(pattern: str) -> Any:
    import regex

    return regex.compile(pattern, regex.VERSION1)


def token_pattern(version: int = VERSION) -> Any:
    return compiled(f"(?x){_ADDED_TOKEN}|{_TOKEN}" if version > 1 else f"(?x){_TOKEN}")
