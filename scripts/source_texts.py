"""Finds the string literals of the C++ sources that a user of the window may read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TOKEN = re.compile(
    r"""(?P<skip>//[^\n]*|/\*.*?\*/|\#\s*(?:include|pragma|error)[^\n]*|\s+)
      | (?P<raw>R"(?P<tag>\w*)\((?P<body>.*?)\)(?P=tag)")
      | (?P<string>"(?:[^"\\\n]|\\.)*")
      | (?P<other>\d[\w.']*|'(?:[^'\\]|\\.[^']*)'|\w+|[=!]=|.)""",
    re.DOTALL | re.VERBOSE,
)
HOLE = re.compile(r"\{\{|\}\}|\{(?:[^{}]|\{\d*\})*\}")
WORD = re.compile(r"(?<![\w.#%/-])[A-Za-z][a-z]+(?![\w(\[/]|\.\w)")
ESCAPES = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "'": "'", "\\": "\\"}

# Calls whose string arguments are keys, names and patterns, which nobody reads.
SILENT_CALLS = frozenset(
    """at contains value find rfind count starts_with ends_with find_first_of find_first_not_of find_last_of
    find_last_not_of erase static_assert environment_variable name_control embedded_content PushID BeginChild
    BeginPopup OpenPopup IsPopupOpen InvisibleButton BeginTable ScrollArea logic_error regex""".split()
)
# Calls whose second argument, after the Ui, names a control.
CONTROLS = frozenset(
    """button button_at_left button_at_right link checkbox menu menu_button enum_menu text_field slider
    hit_area callout code_view""".split()
)


@dataclass(frozen=True)
class SourceText:
    text: str
    path: str
    line: int


@dataclass
class Bracket:
    sign: str
    callee: str
    commas: int = 0


@dataclass
class Token:
    text: str
    start: int
    is_string: bool = False


def unescape(body: str) -> str:
    def character(match: re.Match[str]) -> str:
        code = match.group(1)
        return chr(int(code[1:], 16)) if len(code) == 5 else ESCAPES.get(code, match.group(0))

    return re.sub(r"\\(u[0-9A-Fa-f]{4}|.)", character, body)


def tokens_of(source: str) -> list[Token]:
    """Adjacent literals are joined, as the compiler joins them. Raw strings of several lines hold code."""
    tokens: list[Token] = []
    for match in TOKEN.finditer(source):
        if match["skip"]:
            continue
        if match["other"] or (match["raw"] and "\n" in match["body"]):
            tokens.append(Token(match["other"] or "code", match.start()))
            continue
        text = match["body"] if match["raw"] else unescape(match["string"][1:-1])
        if tokens and tokens[-1].is_string:
            tokens[-1].text += text
        else:
            tokens.append(Token(text, match.start(), is_string=True))
    return tokens


def is_prose(text: str) -> bool:
    bare = HOLE.sub("0 ", text).strip()
    if " " not in bare and re.search(r"[_/#=<%]|[a-z][A-Z\d]|\.\w|^[-.]|^[a-z]+(-[a-z]+)+$", bare):
        return False
    return WORD.search(bare) is not None


def is_key(before: Token, after: Token, bracket: Bracket) -> bool:
    if bracket.callee in SILENT_CALLS or bracket.sign == "[":
        return True
    if bracket.callee in CONTROLS and bracket.commas == 1:
        return True
    return before.text in ("==", "!=") or after.text in ("==", "!=")


def texts_of_source(source: str, path: str) -> Iterator[SourceText]:
    tokens = [Token("", 0), *tokens_of(source), Token("", 0)]
    brackets = [Bracket("", "")]
    for before, token, after in zip(tokens, tokens[1:], tokens[2:]):
        if not token.is_string:
            if token.text in ("(", "[", "{"):
                brackets.append(Bracket(token.text, before.text if token.text == "(" else ""))
            elif token.text in (")", "]", "}") and len(brackets) > 1:
                brackets.pop()
            elif token.text == ",":
                brackets[-1].commas += 1
            continue
        # ImGui shows a label up to its "##".
        text = token.text.split("##")[0]
        if is_key(before, after, brackets[-1]) or not is_prose(text):
            continue
        line = source.count("\n", 0, token.start) + 1
        forms = [f"1 {text}", f"{{}} {text}s"] if brackets[-1].callee == "counted" else [text]
        yield from (SourceText(form, path, line) for form in forms)


def source_files(root: Path) -> list[Path]:
    return sorted(path for folder in ("app", "core") for path in (root / folder).rglob("*.[ch]pp"))
