"""Text as it is posted: Markdown, BBCode, HTML, a wiki's marks, or columns lined up with spaces."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby, islice

import bbcode
from bs4 import BeautifulSoup
from bs4.element import PageElement, Tag
from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit

from campaign.core.errors import Refused
from campaign.importing.formats.grids import MOST_ROWS, Grid
from campaign.importing.headings import MOST_COLUMNS, is_header

LONGEST_POST = 200_000
LONGEST_LINE = 5000

_MARKDOWN = MarkdownIt("commonmark").enable("strikethrough")
_BBCODE = bbcode.Parser(install_defaults=False)
_TAGS = (
    "b i u s strike color colour size font center left right indent quote code pre spoiler sblock "
    "ooc private url email img list ul ol li * table tr td th hr h h1 h2 h3 heading sub sup"
)
for _tag in _TAGS.split():
    _BBCODE.add_simple_formatter(_tag, "")
# What each tag leaves in the text when it opens, and when it closes.
_MARKS = {
    **dict.fromkeys(["tr"], ("\n|", "")),
    **dict.fromkeys(["td", "th"], (" ", " |")),
    **dict.fromkeys(["*", "li"], ("\n- ", "")),
    **dict.fromkeys(["s", "strike", "del"], ("~~", "~~")),
    **dict.fromkeys(["h", "heading", "h1", "h2", "h3", "h4"], ("\n# ", "\n")),
    **dict.fromkeys(["table", "p", "hr"], ("\n\n", "\n\n")),
    **dict.fromkeys(["br", "div", "dt"], ("\n", "")),
    **dict.fromkeys(["list", "ul", "ol", "spoiler", "sblock", "quote", "code"], ("", "\n")),
}
_IS_BBCODE = re.compile(rf"(?i)\[/(?:{'|'.join(map(re.escape, _TAGS.split()))})\]")
_IS_HTML = re.compile(r"(?i)</(?:table|p|div|ul|ol|html)>")
_RULE = re.compile(r"[-:=+| ]{3,}|`{3}.*")
_HAS_TABLE = re.compile(
    r"(?im)^[> ]*+\|? *+:?-++:? *+\|[-:| ]*+\r?$|\[/t[dh]\]|</t[dh]>|^\{\||^\^ "
)
_START = re.compile(r"(?:> ?)*(?P<kept>[ \t]*(?:[-*+•] +|#{1,6} +)?)(?:\[[ xX]\] )?")
_BOXES = str.maketrans(dict.fromkeys("│┃║┌┐└┘├┤┬┴┼╔╗╚╝╠╣╦╩╬", "|") | dict.fromkeys("─━═", " "))
# Web pages and word processors put no-break and thin spaces where people see ordinary ones.
_ODD_SPACE = re.compile(r"[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_GAP = re.compile(r"\S+(?: \S+)*")


def has_marked_table(text: str) -> bool:
    return len(text) <= LONGEST_POST and bool(_HAS_TABLE.search(text))


def _without_bbcode(text: str) -> Iterator[str]:
    in_table = in_image = False
    for kind, tag, options, token in _BBCODE.tokenize(text):
        if tag:
            opens = kind == _BBCODE.TOKEN_TAG_START
            in_table = opens if tag == "table" else in_table
            in_image = opens and tag == "img"
            yield _MARKS.get(tag, ("", ""))[not opens]
            if tag in ("spoiler", "sblock") and options and options.get(tag):
                yield f"\n# {options[tag]}\n"
        elif not in_image:
            yield " " if in_table and kind == _BBCODE.TOKEN_NEWLINE else token


def _without_html(element: PageElement, *, in_cell: bool = False, as_typed: bool = False) -> str:
    if not isinstance(element, Tag):
        text = element.get_text()
        return text if as_typed else re.sub(r"\s+", " ", text)
    if (tag := element.name) in ("script", "style", "head"):
        return ""
    before, after = _MARKS.get(tag, ("", ""))
    if in_cell and "\n" in before + after:
        before = after = " "
    in_cell, as_typed = in_cell or tag in ("td", "th"), as_typed or tag == "pre"
    inner = (_without_html(child, in_cell=in_cell, as_typed=as_typed) for child in element.children)
    return before + "".join(inner) + after


def _without_wiki_table(table: re.Match[str]) -> str:
    """MediaWiki starts a row with |- and a cell with | or !, or with two of them within a line."""
    rows = re.split(r"(?m)^\|-.*", re.sub(r"(?m)^\|\+.*", "", table[1]))
    cells = (re.split(r"(?m)^[|!]|\|\||!!", row)[1:] for row in rows)
    lines = ("|".join(" ".join(c.rpartition('"|')[2].split()) for c in row) for row in cells if row)
    return "\n" + "\n".join(f"|{line}|" for line in lines) + "\n"


def _without_wiki_marks(line: str) -> str:
    line = re.sub(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]", r"\1", line.replace("'''", ""))
    line = re.sub(r"^={2,}([^=]+)=+\s*$", r"# \1", line)
    return re.sub(r"^(\*+)(?=[^*]+$)", lambda stars: "  " * (len(stars[1]) - 1) + "- ", line)


def _plain(text: str) -> str:
    """The text without emphasis, the addresses of links, or anything that is struck out."""
    text = re.sub(r"(?<=\w)\*(?=\d)", "×", text.replace("\u200b", ""))
    if not re.search(r"[*_~`<&\\\]]", text):
        return text.strip()
    kept, is_struck = [], False
    for token in _MARKDOWN.parseInline(text.strip())[0].children or ():
        is_struck = {"s_open": True, "s_close": False}.get(token.type, is_struck)
        if token.type in ("text", "code_inline") and not is_struck:
            kept.append(token.content)
        elif token.type == "html_inline" and token.content.lower().startswith("<br"):
            kept.append(", ")
    return _ODD_SPACE.sub(" ", "".join(kept)).strip()


def _cells(line: str) -> list[str]:
    line = re.sub(r"\|\||\^", "|", line) if line.startswith(("^", "||")) else line
    cells = escapedSplit(line.strip().removeprefix("|"))
    plain = [" ".join(_plain(cell).split()) for cell in cells]
    is_struck = any(c.strip().startswith("~~") and not p for c, p in zip(cells, plain, strict=True))
    is_all_struck = is_struck and not any(re.search(r"[^\W\d]{3}", cell) for cell in plain[:2])
    return [] if is_all_struck else plain[: -1 if not cells[-1] else None]


def _lined_up(pieces: list[re.Match[str]], titles: list[re.Match[str]]) -> list[str]:
    """Puts each piece under the title that it overlaps most, or is nearest to."""
    if len(pieces) == len(titles):
        return [_plain(piece[0]) for piece in pieces]
    cells = [""] * len(titles)
    for piece in pieces:
        overlaps = [min(piece.end(), t.end()) - max(piece.start(), t.start()) for t in titles]
        under = overlaps.index(max(overlaps))
        cells[under] = f"{cells[under]} {_plain(piece[0])}".strip()
    return cells


def _rows(text: str, chosen: Mapping[str, str]) -> Iterator[tuple[str, int, list[str]]]:
    """Each line's sort, number and cells. A line of prose is one cell, which keeps its indent."""
    titles: list[re.Match[str]] = []
    for number, line in enumerate(text.splitlines(), 1):
        if len(line) > LONGEST_LINE or number > MOST_ROWS:
            raise Refused(f"A post can have {MOST_ROWS:,} lines of {LONGEST_LINE:,} characters.")
        line = _without_wiki_marks(_ODD_SPACE.sub(" ", line).translate(_BOXES))
        start = _START.match(line := line.rstrip())
        assert start
        rest, pieces = line[start.end() :], list(islice(_GAP.finditer(line), MOST_COLUMNS))
        if _RULE.fullmatch(rest.strip()):
            continue
        if "|" in rest or rest.startswith("^"):
            yield "table", number, _cells(rest)
        elif not pieces:
            titles = []
            yield "blank", number, []
        elif titles or is_header([_plain(piece[0]) for piece in pieces], chosen):
            titles = titles or pieces
            yield "columns", number, _lined_up(pieces, titles)
        else:
            yield "prose", number, [(start["kept"] + _plain(rest)).rstrip()]


def grids_of(text: str, chosen: Mapping[str, str]) -> list[Grid]:
    """Splits a post into one grid for each table, and one for each paragraph."""
    if len(text) > LONGEST_POST:
        raise Refused(f"Text that is not CSV or JSON can have at most {LONGEST_POST:,} characters.")
    if _IS_HTML.search(text):
        text = _without_html(BeautifulSoup(text, "html.parser"))
    if _IS_BBCODE.search(text):
        text = "".join(_without_bbcode(text))
    text = re.sub(r"(?ms)^\{\|[^\n]*\n((?:(?!^\{\|).)*?)^\|\}", _without_wiki_table, text)
    runs = groupby(_rows(text, chosen), key=lambda row: row[0])
    return [[(number, cells) for _, number, cells in run if any(cells)] for _, run in runs]
