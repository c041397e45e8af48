"""Tables in, tables out: judging, selection, statistics and baselines."""
