"""Reading a folder of Markdown. A page with a mistake is shown to nobody, since its `when` may be lost."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import Field, ValidationError

from dayone.errors import Invalid
from dayone.onboarding.company.when import Conditional
from dayone.onboarding.fields import Language, Line

MOST_FILES = 3000
MOST_BYTES, MOST_BYTES_IN_ALL = 100_000, 10_000_000
LONGEST_KEY = LONGEST_TITLE = 100
_FRONT = re.compile(r"(---|\+\+\+)[ \t]*\n(.*?)^\1[ \t]*$", re.DOTALL | re.MULTILINE)
_TITLE = re.compile(r"# +(.+)")
_NAME = re.compile(
    r"(?:(?P<folder>en|nb|nn|no)/)?(?P<key>.+?)(?:\.(?P<suffix>[a-z]{2}))?\.(?i:md)", re.DOTALL
)


@dataclass(frozen=True)
class Page:
    """One language's version. `text` is Markdown, without the front matter and the title."""

    key: str
    title: str
    language: str
    text: str = field(repr=False)
    keywords: tuple[str, ...] = ()


class Front(Conditional):
    title: Line | None = None
    language: Language | None = None
    keywords: list[Line] = Field(default=[], max_length=50)


@dataclass
class Entry:
    """A page in all its languages. A `when` in one of them holds for all."""

    versions: dict[str, Page] = field(default_factory=dict)
    condition: Conditional = field(default_factory=Conditional)


def files(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*.[mM][dD]") if path.is_file())
    depth = len(folder.parts)
    return sorted(path for path in found if not any(part.startswith(".") for part in path.parts[depth:]))


def named(path: str) -> tuple[str, str | None]:
    """The key and the language that a file's path gives."""
    parts = _NAME.fullmatch(path)
    return (parts["key"], parts["suffix"] or parts["folder"]) if parts else (path, None)


def read(folder: Path, check: Callable[[Conditional], None]) -> tuple[dict[str, Entry], list[str]]:
    """The pages by key, and what is wrong with the others."""
    if not folder.is_dir():
        return {}, [f"{folder} is not a folder: give `handbook` relative to the company file"]
    if len(paths := files(folder)) > MOST_FILES:
        return {}, [f"it has {len(paths)} files, and the limit is {MOST_FILES}"]
    if sum(path.stat().st_size for path in paths) > MOST_BYTES_IN_ALL:
        return {}, [f"its pages are larger than {MOST_BYTES_IN_ALL // 1_000_000} MB in all"]
    entries: dict[str, Entry] = {}
    problems, broken = [], set()
    for path in paths:
        name = "/".join(path.parts[len(folder.parts) :])
        key, language = named(name)
        try:
            page, front = _page(path, key, language)
            check(front)
            _add(entries.setdefault(key, Entry()), page, front)
        except (OSError, ValueError, Invalid) as error:
            problems.append(f"{name}: {_cause(error)}")
            broken.add(key)
    return {key: entry for key, entry in entries.items() if key not in broken}, problems


def _cause(error: Exception) -> object:
    if isinstance(error, ValidationError):
        return Invalid.from_validation(error, whole="the front matter")
    return "must be saved as UTF-8" if isinstance(error, UnicodeError) else error


def _add(entry: Entry, page: Page, front: Front) -> None:
    if entry.versions.setdefault(page.language, page) is not page:
        raise ValueError(f"another file is already this page in {page.language}")
    if front.when and entry.condition.when not in (None, front.when):
        raise ValueError("`when` differs from that of this page in another language")
    if front.when:
        entry.condition = front


def _page(path: Path, key: str, language: str | None) -> tuple[Page, Front]:
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(f"is larger than {MOST_BYTES // 1000} KB: split it")
    if len(key) > LONGEST_KEY:
        raise ValueError(f"its path is longer than {LONGEST_KEY} characters")
    text, front = path.read_text(encoding="utf-8-sig").strip(), Front()
    if found := _FRONT.match(text):
        front = Front.model_validate(tomllib.loads(found[2]) if found[1] == "+++" else _yaml(found[2]))
        text = text[found.end() :].strip()
    elif text.startswith(("---", "+++")):
        raise ValueError(f"the front matter must end with a line of {text[:3]}")
    title = front.title
    if (heading := _TITLE.match(text)) and title in (None, heading[1].strip()):
        title, text = heading[1].strip(), text[heading.end() :].strip()
    title = title or key.rpartition("/")[2].replace("-", " ").replace("_", " ").capitalize()
    if len(title) > LONGEST_TITLE:
        raise ValueError(f"the title is longer than {LONGEST_TITLE} characters")
    language = front.language or language or "en"
    return Page(key, title, "nb" if language == "no" else language, text, tuple(front.keywords)), front


def _yaml(text: str) -> object:
    import yaml

    try:
        # Every value stays text: any other loader reads Norway's NO as false.
        return yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)) or {}  # noqa: S506
    except yaml.YAMLError as error:
        raise ValueError(f"the front matter is not YAML: {' '.join(str(error).split())}") from None
