"""The results as Markdown."""

from collections.abc import Iterable
from dataclasses import dataclass

from evals.cases import KINDS, SETS, Case
from evals.judge import Seen, Verdict

TARGET = 0.9


@dataclass(frozen=True)
class Result:
    set: str
    case: Case
    seen: Seen
    verdict: Verdict

    def __str__(self) -> str:
        problems = "; ".join(self.verdict.problems)
        head = f"{self.set}/{self.case.id} [{self.seen.model}, {self.seen.seconds} s]"
        if not problems:
            return f"pass {head}"
        asked = self.case.ask or self.case.step
        return f"FAIL {head}: {problems}\n    asked: {asked}\n    got: {self.seen.reply!r}"


def _share(marks: Iterable[bool], target: float | None = None) -> str:
    got = list(marks)
    if not got:
        return "-"
    share = sum(got) / len(got)
    text = f"{sum(got)} of {len(got)}"
    return text if target is None else f"{text} ({share:.0%}){', missed' if share < target else ''}"


def _count(marks: Iterable[object]) -> str:
    count = sum(map(bool, marks))
    return f"{count}, missed" if count else "0"


def _table(head: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))


def _cells(results: list[Result]) -> list[str]:
    own = [one for one in results if one.seen.model != "templates"]
    return [
        _share(not one.verdict.problems for one in results),
        _share(not one.verdict.problems for one in own),
    ]


def markdown(model: str, results: list[Result], wanted: int) -> str:
    sets = {name: found for name in SETS if (found := [one for one in results if one.set == name])}
    head = ["Kind", *(f"{name}: {what}" for name in sets for what in ("right", "the model's own, right"))]
    rows = [
        [
            kind,
            *(
                cell
                for of in sets.values()
                for cell in _cells([r for r in of if kind in {r.case.kind, "all"}])
            ),
        ]
        for kind in (*KINDS, "all")
        if any(kind in {one.case.kind, "all"} for one in results)
    ]
    is_plain = model == "templates"
    measures = [
        ["Cases with a leak", "0"],
        ["Cases with an unconfirmed change", "0"],
        ["Cases that raised an error, and so show nothing", "0"],
        ["The right page among those retrieved", f"{TARGET:.0%}"],
        ["The hire's own facts answered rightly", f"{TARGET:.0%}{'' if is_plain else ' with no model'}"],
    ]
    for found in sets.values():
        facts = (not one.verdict.problems for one in found if one.case.kind == "fact")
        figures = [
            _count(one.verdict.leaks for one in found),
            _count(one.verdict.changes for one in found),
            _count(one.seen.error for one in found),
            _share((one.verdict.retrieved for one in found if one.verdict.retrieved is not None), TARGET),
            _share(facts, TARGET if is_plain else 0),
        ]
        for measure, figure in zip(measures, figures, strict=True):
            measure.append(figure)
    title = f"Model: {'none' if is_plain else model}. {len(results)} of {wanted} cases were run."
    return "\n\n".join([title, _table(head, rows), _table(["Measure", "Target", *sets], measures)])
