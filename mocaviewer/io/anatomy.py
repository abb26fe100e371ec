"""The part of the body that a marker is on, told from its name.

Labs spell one landmark in many ways: `LKNE`, `L.Knee`, `L_FLE`, `KneeLeft`. A name is split into a side
and a stem, and the stem is looked up among the usual words and abbreviations.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from mocaviewer.model.gait import LEFT, RIGHT

HEAD_TO_PELVIS = ("head", "neck", "chest", "back", "pelvis")
ARM = ("shoulder", "upper arm", "elbow", "forearm", "wrist", "hand")
LEG = ("hip", "thigh", "knee", "shank", "ankle", "foot")

# For each part, the words that a stem may start with, and the abbreviations that it may be, before any
# number. The first part that fits wins, so "shouldercenter" is a neck and "tibialtuberosity" a shank.
_VOCABULARY = {
    "head": ("head|forehead|temple|vertex|glabella|nose", "[fba]hd|phd|hd[fb]|temp|ear|sgl"),
    "neck": ("neck|cervical|shouldercent|spineshoulder", "cv?7|tv?1$"),
    "chest": (
        "chest|stern|manubri|xi[pf]h|xyph|jugular|thorax|torso|trunk",
        "clav|strn|ster|man|xyp|xip|ij|px|snj|sjn|sxs",
    ),
    "back": ("spine|back(?!waist)|lumbar|thoracic", "tv?(?:[2-9]|1[0-2])|lv?[1-5]|mai"),
    "pelvis": (
        "pelvi|sacr|asis|psis|ilia|waist|crest|hips|hipcent|midhip",
        "asi|psi|ias|ips|ict?|icr|vsac|sac|pv|pel|[fb]wt|eias|eips",
    ),
    "shoulder": ("should|acro", "sho|shld|acr?|caj|saj|sae"),
    "upper arm": ("upperarm|uarm|humer|bicep|tricep|delt|arm", "upa|ua|hum"),
    "elbow": ("elb|olecran|epic|humeralepic", "hle|hme|el|em|[lm]elb?"),
    "forearm": ("forearm|lowerarm|farm|fasup", "frm|fra|fa|larm[a-z]{0,3}"),
    "wrist": ("wrist|styl|(?:fa)?radius|(?:fa)?ulna", "wr[abiru]?|[io]wr|rsp|usp|uhe|ps[ru]|rad|uln"),
    "hand": ("hand|finger|glove|palm|metacarp|knuckle|index", "fin|hm|mcp?|hnd"),
    "hip": ("hip|troch", "gtro?|gt|ftc|tro|hjc"),
    "thigh": ("thigh|upperleg|upleg|femur", "thi?|th[al][pd]|thl"),
    "knee": ("knee|condyle|femoralepic|femoralcond", "kne(?:in)?|kn[ml]|f[lm]e|[lm]f[ec]|[lm]kn|[lm]e|kjc"),
    "shank": ("shank|shin|lowerleg|tibia|fibula|calf|leg", "tib|tb|sha|shn|sk|sh|ttc?|fax|hf|tia[pd]"),
    "ankle": ("ankle|mall", "ank(?:in)?|fal|tam|[lm]mal|[lm]ma?|ajc"),
    "foot": (
        "heel|calc|toe|foot|forefoot|midfoot|bigtoe|smalltoe|metatars|hallux|[15]meta",
        "hee|cal?|fcc|ft|fm|mt|mth|met|[fsv]mh|[sv]m",
    ),
}
_QUALIFIER = "(?:lateral|medial|lat|med|greater|front|rear|top|radial|ulnar)?"
_PATTERNS = {
    part: rf"{_QUALIFIER}(?:{words})|(?:{codes})\d*$" for part, (words, codes) in _VOCABULARY.items()
}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_SIDE_WORDS = {"l": "L", "left": "L", "lt": "L", "r": "R", "right": "R", "rt": "R"}
# Each letter's side, and the letter of its mirror image. G and D are the French gauche and droite.
_SIDE_LETTERS = {"l": ("L", "r"), "r": ("R", "l"), "g": ("L", "d"), "d": ("R", "g")}
_MIRRORED = {"L": "R", "R": "L", "l": "r", "r": "l"}
_COMPUTED = re.compile(r"^V_|static|virtual|offset|_end$", re.IGNORECASE)


class Landmark(NamedTuple):
    """`side` is "L", "R" or "". `computed` marks a point that a model added to the real markers."""

    part: str
    side: str
    computed: bool


def subjects(marker_names: Sequence[str]) -> dict[str, dict[str, str]]:
    """For each subject, the full name of each marker by its name without "subject:"."""
    found: dict[str, dict[str, str]] = {}
    for name in marker_names:
        subject, _, marker = name.rpartition(":")
        found.setdefault(subject, {})[marker] = name
    return found


def landmarks(markers: Collection[str]) -> dict[str, Landmark]:
    """The landmark of each of one subject's markers whose name tells it."""
    return dict(_landmarks(tuple(markers)))


def sides(names: Sequence[str]) -> dict[str, str]:
    """The side, "Left" or "Right", of each marker, channel or subject whose name tells one.

    A name tells it by a word, as "Left", "hip_flexion_r" and "L.Heel" do; by a known landmark, as "LKNE"
    does; or by its first letter, if its mirror image is among the names, as with "LKneeAngles".
    """
    return dict(_sides(tuple(names)))


@lru_cache(maxsize=32)
def _sides(names: tuple[str, ...]) -> dict[str, str]:
    found = {}
    for markers in subjects(names).values():
        marks = landmarks(markers)
        for marker, name in markers.items():
            letter = _side_among(words_of(marker))
            if marker in marks:
                letter = marks[marker].side
            elif marker[:1] in _MIRRORED and _MIRRORED[marker[0]] + marker[1:] in markers:
                letter = marker[0].upper()
            if letter:
                found[name] = {"L": LEFT, "R": RIGHT}[letter]
    return found


def shows_a_limb(marks: Mapping[str, Landmark]) -> bool:
    """Whether three parts of an arm or a leg are named, which is no accident."""
    parts = {mark.part for mark in marks.values()}
    return any(len(parts.intersection(limb)) >= 3 for limb in (ARM, LEG))


@lru_cache(maxsize=32)
def _landmarks(markers: tuple[str, ...]) -> dict[str, Landmark]:
    spellings = {"".join(words) for marker in markers for words in _shortenings(marker)}
    found = {}
    for marker in markers:
        for words in _shortenings(marker):
            if match := _look_up(words, spellings):
                part, side = match
                side = _side_among(words_of(marker)) or side
                found[marker] = Landmark(part, side, computed=bool(_COMPUTED.search(marker)))
                break
    return found


def words_of(name: str) -> list[str]:
    """In lower case: "LKneeAngles_2" gives l, knee, angles and 2."""
    return [word.lower() for word in _WORD.findall(name)]


def _shortenings(marker: str) -> Iterator[list[str]]:
    """The words of a name, then those of its parts that may be known: "Ann_LHM2", "TopHead", "C7_study"."""
    pieces = marker.split("_")
    for k in range(len(pieces)):
        yield words_of("_".join(pieces[k:]))
    words = words_of(marker)
    for k in range(1, len(words)):
        # Fewer letters may be an abbreviation by chance.
        if len("".join(words[k:]).rstrip("0123456789")) > 3:
            yield words[k:]
    if len(pieces) > 1:
        yield words_of("_".join(pieces[:-1]))


def _side_among(words: Sequence[str]) -> str:
    return next((_SIDE_WORDS[word] for word in words if word in _SIDE_WORDS), "")


def _look_up(words: list[str], spellings: set[str]) -> tuple[str, str] | None:
    """The part and the side."""
    for stem, side in _readings(words, spellings):
        for part, pattern in _PATTERNS.items():
            if re.match(pattern, stem):
                return part, side
    return None


def _readings(words: list[str], spellings: set[str]) -> Iterator[tuple[str, str]]:
    """Each way to split a name into a stem and a side, the likeliest first.

    A letter at either end is surely a side if the name's mirror image is there too.
    """
    whole = "".join(words)
    letters = whole.rstrip("0123456789")
    number = whole[len(letters) :]
    if not letters:
        return
    first, last = _SIDE_LETTERS.get(whole[0]), _SIDE_LETTERS.get(letters[-1])
    for k, word in enumerate(words):
        if word in _SIDE_WORDS:
            yield "".join(words[:k] + words[k + 1 :]), _SIDE_WORDS[word]
    for word in ("left", "right"):
        if word in whole:
            yield whole.replace(word, "", 1), _SIDE_WORDS[word]
    if first and first[1] + whole[1:] in spellings:
        yield whole[1:], first[0]
    if last and {letters[:-1] + last[1], letters[:-1] + last[1] + number} & spellings:
        yield letters[:-1] + number, last[0]
    yield whole, ""
    if first and whole[0] in "lr":
        yield whole[1:], first[0]
