"""Spotlight on GAP. It has no F1 over pairs, so it shows accuracy. Run as `GOLD PRED... PORT`."""

import sys

from gap_table import read
from renumics import spotlight
from renumics.spotlight import layout

table, answers = read(sys.argv[1], sys.argv[2:-1])
table = table.assign(**{name: said.loc[table["ID"]].to_numpy() for name, said in answers.items()})
first = next(iter(answers))
widgets = [
    layout.table(active_view="filtered", visible_columns=["ID", "Text", "A", "B", "gender", "gold", first]),
    layout.metric(metric="accuracy", columns=["gold", first]),
]
spotlight.show(
    table,
    dtype=dict.fromkeys(["gender", "gold", *answers], "Category"),
    layout=layout.layout(layout.tab(widgets[0], weight=4), layout.tab(widgets[1]), orientation="vertical"),
    port=int(sys.argv[-1]),
    no_browser=True,
    allow_filebrowsing=False,
    analyze=False,
    embed=False,
    wait="forever",
)
