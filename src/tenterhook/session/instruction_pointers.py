"""Telling a file that only points to other files from one that has instructions of its own.

Skipping a real instruction costs more than sending a pointer, so a text in doubt is no pointer.
"""

from tenterhook.base import front_matter
from tenterhook.base.patterns import Pattern

_LONGEST_SENTENCE = 200
_PATH = r"[A-Za-z0-9_./-]"
_DOCUMENT = Pattern(rf"(?<!{_PATH}){_PATH}{{0,200}}?\.(?:mdc?|MD|cursorrules)(?![A-Za-z0-9_/-])")
_MARKUP = Pattern(r"(?s)<!--.*?(?:-->|\Z)|</?[a-z_]++(?: [a-z]++=[^<>]*+)?>")
_LINK = Pattern(r"\[[^\[\]]*+\]\(([^()\s]*+)\)")
_TITLE = Pattern(r"(?m)^#++ [^\n]*+\n(?=\s*+\S)")
# A line that is wrapped goes on in lower case, or with the name of the document.
_SENTENCE_END = Pattern(
    r"[.!?][*_)]{0,3}\s|[。！？।;；]|\n[ \t]*+(?:\n|[-*+] |\d++[.)] |(?=\p{Lu}\p{Ll}))"
)
# A command, a name from the code or an address says something that the other file may not.
_DETAIL = Pattern(r"`[^`]*+`|://")
_ASIDE = Pattern(r"[(（][^()（）]*+[)）]?")
_COMMA = Pattern(r"[,，、]")
# No place in a sentence tells "Use tabs as in X" from "The rules are in X". So a pointer may have
# only words for reading, for instructions and for where they are. One that is missing here costs
# a few tokens.
_POINTING_WORDS = frozenset(
    """
    see read follow refer consult check load look use apply add please always must first also
    instruction rule guideline guidance guide convention standard context detail doc documentation
    information everything nothing source truth file folder directory root project repo repository
    workspace package agent assistant ai coding development code
    is are has have live contain found defined documented described maintained kept located moved
    applie a an the this that these those which it its s all full main shared single canonical
    complete more other same there here and or of in at to for from as you
    lies siehe voir lire lisez consultez ver vea lee consulta consulte veja leia vedi leggi см
    """.split()  # noqa: SIM905
)
_POINTING_UNSPACED = Pattern(
    r"请?(?:参阅|参考|参见|阅读|查看|详见|遵循)|を(?:参照|読んで)(?:して)?(?:ください)?"
)
_WORD = Pattern(r"\p{L}++")
# What the other file is to be read for: "for style, tests and build tools".
_TOPIC = r"(?:(?:the|all|any) )?[\w-]++(?: (?!and )[\w-]++)??"
_TOPICS = rf"(?i:for) {_TOPIC}(?:(?:,? and|,) {_TOPIC}){{0,6}}"
_PURPOSE = Pattern(
    rf"^\W*+{_TOPICS}(?=,? (?:please )?(?:see|read|refer|consult|follow)\b)"
    rf"|(?<=\0[\W\0]{{0,9}}){_TOPICS}(?=\W*+$)"
)
_COMMAND = Pattern(r"(?i)\b(?:never|not|no|only|avoid|don|use)\b")


def targets(content: str, *, strictly: bool = True) -> list[str]:
    """Return the documents that a text names, if every sentence points to one and does no more.

    Any other text gives none. Titles and comments are not sentences. Unless `strictly`, a sentence
    may have any words beside the name.
    """
    named: list[str] = []
    for sentence in _sentences(content):
        if len(sentence.strip()) > _LONGEST_SENTENCE or not _points(sentence):
            return []
        if strictly and _says_more(sentence):
            return []
        found = _DOCUMENT.findall(sentence)
        if not {detail.strip("`@") for detail in _DETAIL.findall(sentence)} <= set(found):
            return []
        named += found
    return list(dict.fromkeys(named))


def opens_with(name: str, content: str) -> bool:
    """Tell whether a text's first sentence, or one of a list of pointers, names this document."""
    first = _sentences(content)[:1]
    pointers = [*filter(_points, first), *targets(content, strictly=False)]
    return any(name in pointer for pointer in pointers)


def _sentences(content: str) -> list[str]:
    body = _TITLE.replace(_MARKUP.replace(front_matter.split(content)[1], ""), "\n")
    body = _LINK.replace(body, lambda link: f" {link[1].partition('#')[0]} ")
    pieces = _SENTENCE_END.replace(body, "\0").split("\0")
    return [piece for piece in pieces if any(map(str.isalpha, piece))]


def _points(sentence: str) -> bool:
    """Tell whether a document is what a sentence is about: in its first clause, or its last word.

    Anywhere else, or in brackets, the document is only cited for a rule that the sentence gives.
    """
    said = _ASIDE.replace(sentence, "")
    found = list(_DOCUMENT.finditer(said))
    return bool(found) and not (
        _COMMA.search(said, 0, found[0].start()) and any(map(str.isalpha, said[found[-1].end() :]))
    )


def _says_more(sentence: str) -> bool:
    """Tell whether a sentence has a word that pointing to its documents does not need."""
    said = _POINTING_UNSPACED.replace(_DOCUMENT.replace(" ".join(sentence.split()), "\0"), " ")
    rest = _PURPOSE.replace(said, lambda topics: topics[0] if _COMMAND.search(topics[0]) else "")
    words = _WORD.findall(rest.lower())
    return any(_POINTING_WORDS.isdisjoint((word, word.removesuffix("s"))) for word in words)
