"""Telling a text's language by its function words."""

import re
from collections import Counter
from collections.abc import Iterable
from unicodedata import normalize

LANGUAGES = {"en": "English", "es": "Spanish", "de": "German", "fr": "French", "pt": "Portuguese"}
_NEIGHBOURS = {
    "it": "Italian",
    "nl": "Dutch",
    "ca": "Catalan",
    "gl": "Galician",
    "ro": "Romanian",
    "scandinavian": "Scandinavian",
    "slavic": "Slavic",
    "hu": "Hungarian",
    "tl": "Tagalog",
}

# Each list holds the words that it shares with another, so that only the rest decide between them.
_FUNCTION_WORDS = {
    "en": """the of and to a in is that for it on with as was at by i you he she we they this are be
        have has had from or an not but my your his her their me do does can will would what where
        which who how when there were been about any some all no so if out up just near get want
        find please s t d m than its our us into after more also am man die care per""",
    "es": """el la los las de del y a al en que un una unos unas es por con para se su sus no lo le
        les como más pero o este esta está están fue ha han he hay son ser muy ya sin sobre entre
        cuando donde dónde qué también hasta desde yo me mi tu te nos todo si sí dos años ni e
        tiene quiero porque así eso era ser da""",
    "de": """der die das den dem des und in im ist zu zum zur von vom mit auf für ein eine einen
        einem einer nicht sich es er sie ich wir du auch als an am aus bei nach wird werden wurde
        sind war hat haben dass oder aber wie was wo noch nur über um so man mir mein bis
        durch wegen zwischen also will""",
    "fr": """le la les l de du des d et à a au aux en un une est que qu qui dans pour par sur pas ne
        n il elle ils je j tu nous vous on ce c cette ces se s son sa ses avec plus ou où mais été
        ont sont être fait y me m mon ma te t leur comme si très entre lui ni""",
    "pt": """o a os as de do da dos das e é em no na nos nas um uma que para por com não se seu sua
        ao aos à pelo pela mais mas como ou foi são ser tem há está este esta isso ele ela eu você
        me te meu já também muito sem sobre entre quando onde até desde porque era anos todo
        pra""",
    # Neighbours that would otherwise pass for one of those.
    "it": """il lo la i gli le l di del della dei delle d e è a al alla in nel nella un una che per
        con non si da dal su sul sono ha ho come ma più anche o questo se mi ci io ne tra""",
    "nl": """de het een van en in is dat op te met voor zijn niet aan er die ook als bij door om
        naar uit maar dan nog wordt werd ik je hij ze we was heeft of over had me""",
    "ca": """el la els les l de del dels d i a al als en que un una és per amb no es s ha han més
        com però o va seu seva aquest aquesta hi ho molt també són""",
    "gl": """o a os as de do da dos das e é en no na nos nas un unha que para por con non se seu súa
        ao á polo pola máis pero como ou foi son ten hai está este esta xa tamén moi sen cun""",
    "ro": """și şi de la a în cu pe un o că nu se din este au al ale mai care pentru fost sau ca
        lui sunt să""",
    "scandinavian": """och og i att at det som en et ett på är er av af för for med til till den de
        har inte ikke om jag jeg han var men fra från så du vi""",
    "slavic": """i a w v z s na do nie ne się se je to że že o od po za jest jak ale da su u sa""",
    "hu": "a az és hogy nem is egy de meg van volt ez csak már el",
    "tl": "ang ng sa na mga at ay si ko ni hindi para ito",
}
_WORDS = {language: frozenset(words.split()) for language, words in _FUNCTION_WORDS.items()}
_WORD = re.compile(r"(?<![\w@#/.-])[^\W\d_]+(?![\w@/-]|\.\w)")
_OF_EACH_TEXT, _ENOUGH_CHARACTERS = 5_000, 40_000
_LEAST_SHARE = 0.12
_FEWEST_KINDS = 4
_LEAD = 2.5
_LETTER = re.compile(r"[^\W\d_]")
_FEWEST_LETTERS, _MOST_LATIN = 40, 0.3


def language_of(texts: Iterable[str]) -> str | None:
    """The key in ``LANGUAGES`` of the texts' language, or None if it is another or is unclear.

    Only the first few thousand words are read.
    """
    return language_of_words(_word_counts(texts))


def language_of_words(counts: Counter[str]) -> str | None:
    """As ``language_of``, from how often each lower-case word occurs."""
    found = _plain_language(counts)
    return found if found in LANGUAGES else None


def other_language(texts: Iterable[str]) -> str | None:
    """What to call the texts' language, if it is plainly none of ``LANGUAGES``."""
    counts = _word_counts(texts)
    # This takes the accents off, and makes full-width and styled letters plain.
    letters = _LETTER.findall(normalize("NFKD", "".join(counts.elements())))
    latin = sum(map(str.isascii, letters))
    if len(letters) >= _FEWEST_LETTERS and latin < _MOST_LATIN * len(letters):
        return "in another script"
    # A heading that is s p a c e d out would pass for the one-letter words of Slavic.
    longer = Counter({word: count for word, count in counts.items() if len(word) > 1})
    found = _plain_language(counts)
    return _NEIGHBOURS.get(found) if found and found == _plain_language(longer) else None


def _word_counts(texts: Iterable[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    read = 0
    for text in texts:
        counts.update(_WORD.findall(text[:_OF_EACH_TEXT].lower()))
        read += min(len(text), _OF_EACH_TEXT) + 1
        if read > _ENOUGH_CHARACTERS:
            break
    return counts


def _plain_language(counts: Counter[str]) -> str | None:
    def uses(words: frozenset[str]) -> int:
        return sum(counts[word] for word in words)

    found = {language: words.intersection(counts) for language, words in _WORDS.items()}
    best = max(found, key=lambda language: uses(found[language]))
    own = found.pop(best)
    plain = (
        len(own) >= _FEWEST_KINDS
        and uses(own) >= _LEAST_SHARE * counts.total()
        and all(uses(own - other) > _LEAD * uses(other - own) + 1 for other in found.values())
    )
    return best if plain else None
