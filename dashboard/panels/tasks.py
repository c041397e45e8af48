"""What Overview says differently for pronouns and for senses."""

from collections.abc import Callable
from dataclasses import dataclass

from markupsafe import Markup

from ...analysis.baselines import offered
from ...analysis.gap import bias
from ...analysis.options import ALIGN, SCORING
from ...analysis.selection import Selection
from ...analysis.wsd import senses
from ...data_loaders.problems import counted
from ..library import GOLD_MENTIONS
from ..markup import Cell, Link, Panel, figure, heading, number, part, table
from ..view import View
from .common import MOST, examples_caption, notices


@dataclass(frozen=True)
class Wording:
    size: Callable[[View, int], str]
    remark: Callable[[View], str]
    details: Callable[[View], list[Markup]]
    baselines: Callable[[View], Panel]


def of(view: View) -> Wording:
    return GAP if view.evaluation.gold.task == "gap" else SENSES


def baselines(view: View) -> Panel:
    return of(view).baselines(view)


def _passages(view: View, count: int) -> str:
    counts = view.evaluation.score(view.system, view.scored, ()).counts
    in_pairs = view.evaluation.options.scoring == "official" and sum(counts.values()) == 2 * count
    return examples_caption(view, count, "passage") + (f" ({counted(2 * count, 'pair')})" if in_pairs else "")


def _gap_remark(view: View) -> str:
    if view.scored.values("gender"):
        return ""
    return bias.verdict(view.evaluation, view.system, view.scored, "It")[1]


def _rules(view: View) -> list[Markup]:
    if not view.facets["match"].values:
        return []
    effects, metric = (
        bias.rule_effects(view.evaluation, view.system, view.scored),
        view.evaluation.task.metrics["f1"],
    )
    scorings = list(dict.fromkeys(scoring for _, scoring in effects))
    exact, overlap = (effects[align, scorings[0]].value for align in ("exact", "overlap"))
    if exact is None or overlap is None:
        return []
    rows = [
        [
            Cell(align, note=help),
            *(figure(metric, effects[align, s], view.examples(align=align, scoring=s)) for s in scorings),
        ]
        for align, help in ALIGN.items()
    ]
    head = ["Alignment", *(number(f"F1, {scoring} scoring", help=SCORING[scoring]) for scoring in scorings)]
    moved = f"Credit for overlapping names moves its F1 by {metric.show_change(overlap - exact)} points."
    link = Link("See the overlap matches", view.examples(align="overlap", match="overlap", outcome="all"))
    return [
        part("heading", f"How the rules move the F1 of {view.system}"),
        part("note", moved, [link], "point-out"),
        table("Rules", head, rows),
    ]


def _toggle(view: View, name: str, text: str = "Add as a system") -> Cell:
    added = view.query.get("baseline", ())
    if name in added:
        return Cell(
            "Remove",
            view.href(baseline=[other for other in added if other != name], system=None, against=None),
        )
    return Cell(text, view.href("overview", tab=None, baseline=[*added, name]))


def _gap_baselines(view: View) -> Panel:
    two = "gold_position" in view.facets
    rows = [
        [
            Cell(name, note=help),
            _toggle(view, name),
            _toggle(view, name + GOLD_MENTIONS, "Add with gold mentions") if two else "",
        ]
        for name, help in offered(view.evaluation.gold).items()
    ]
    how = "They find their own person names and never see A and B. With gold mentions they choose between A and B, an easier setting."
    lead = "Set the baselines of Webster et al. beside your systems: spaCy parses the passages once, in the background."
    return Panel(
        lead,
        [
            table("Baselines", ["Baseline", "Own candidates", "Two-name setting" * two], rows),
            part("note", how),
        ],
    )


def _senses_remark(view: View) -> str:
    evaluation, found = view.evaluation, []
    for name in evaluation.task.main_facets:
        if len(view.facets[name].present) > 1:
            scores = evaluation.breakdown(view.system, view.scored, name, ("accuracy",), MOST)
            found += [
                (e.value, name, value)
                for value, s in scores.items()
                if len(scores) > 1 and (e := s.metrics["accuracy"]).low is not None
            ]
    if not found or min(found)[0] == 1:
        return ""
    value, name, worst = min(found)
    return f"It does worst on {Selection().having(name, worst).caption(view.facets, 'examples')}, at {value:.1%}."


def _sense_baselines(view: View) -> Panel:
    evaluation, selection, metric = view.evaluation, view.scored, view.evaluation.task.metrics["accuracy"]
    judged, facet = senses.baselines(evaluation), view.facets[evaluation.task.main_facets[-1]]
    if not judged:
        return Panel("Baselines need to know each word's senses.", [part("note", facet.missing)])
    groups = {"All": evaluation.rows(selection)} | (
        evaluation.groups(selection, facet, 6) if facet.values else {}
    )
    where = {value: {} if value == "All" else {facet.name: value} for value in groups}
    added, helps, rows, reached = view.query.get("baseline", ()), offered(evaluation.gold), [], {}
    for name, own in (
        {s: evaluation.judged(s) for s in evaluation.systems if s not in added or s not in judged}
        | {f"{n} ": j for n, j in judged.items()}
    ).items():
        kind = name.strip() if name.endswith(" ") else None
        scores = {
            value: evaluation.score_rows(own, part_rows, ("accuracy",)).metrics["accuracy"]
            for value, part_rows in groups.items()
        }
        more = (
            {"baseline": dict.fromkeys([*added, kind]), "system": kind}
            if kind and kind not in evaluation.systems
            else {"system": name.strip()}
        )
        cells = [
            figure(metric, estimate, view.examples(**more, **where[value]))
            for value, estimate in scores.items()
        ]
        rows.append(
            [
                Cell(name, note=f"Baseline. {helps[kind]}" if kind else ""),
                *cells,
                _toggle(view, kind) if kind else Cell(),
            ]
        )
        reached[name] = scores["All"].value or 0
    if "mfs" in judged:
        skews = [senses.skew(evaluation, part_rows) for part_rows in groups.values()]
        rows.append(
            [
                Cell("Sense skew", note="The mean share of a word's most frequent sense in training."),
                *(number(metric.show(s)) for s, _, _ in skews),
                Cell(),
            ]
        )
        rows.append(
            [
                Cell("Unseen words", note="Not in training, so MFS leaves them unanswered."),
                *(number(w, note=counted(n, "example")) for _, w, n in skews),
                Cell(),
            ]
        )
        about = "MFS scores by skew and coverage, so a low figure need not mean hard words: see the two rows under it."
    else:
        about = "For the most frequent sense (MFS), give a training file: --train, or upload it with “train” in its name."
    best = max((name for name in reached if name.endswith(" ")), key=reached.__getitem__)
    lead = f"The best baseline, {best.strip()}, reaches {reached[best]:.1%}"
    if view.system in reached:
        lead += f"; {view.system} stands at {metric.show_change(reached[view.system] - reached[best])} points from it"
    head = [
        "",
        *(heading(metric, value, counted(len(part_rows), "example")) for value, part_rows in groups.items()),
        "",
    ]
    return Panel(
        lead + ".",
        [
            notices(view, evaluation.systems),
            table("Baselines", head, rows),
            part("note", f"{facet.help} {about}"),
        ],
    )


GAP = Wording(_passages, _gap_remark, _rules, _gap_baselines)
SENSES = Wording(examples_caption, _senses_remark, lambda _: [], _sense_baselines)
