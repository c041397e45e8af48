"""Seeded inputs in the shapes that users bring. Run as `inputs.py TASK SIZE SEED FOLDER`."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.random import Generator

EVERY_SHAPE_UP_TO = 200_000
COMMON = "the of and in to a was for with as on by that at from is had an after who `` '' *"
PRONOUNS = ["he", "his", "him", "she", "her", "her"]
POS = np.array(["noun", "verb", "adjective", "adverb"])


def coin(random: Generator, count: int) -> pd.Series:
    """Distinct made-up words, the shortest first."""
    syllables = np.array([c + v for c in "bcdfghklmnprstvwz" for v in "aeiou"] + [""] * 25)
    words = join(*(syllables[random.integers(len(syllables), size=3 * count)] for _ in range(4)))
    words = words[words.str.len() > 3].drop_duplicates()[:count]
    return words.sort_values(key=lambda words: words.str.len(), kind="stable", ignore_index=True)


def zipf(random: Generator, count: int, size: int) -> np.ndarray:
    return ((count + 1) ** random.random(size)).astype(np.int32) - 1


def join(*parts: Any) -> pd.Series:
    """Columns and constants, joined row by row."""
    texts = [pc.cast(part if isinstance(part, str) else pa.array(part), pa.large_string()) for part in parts]
    return pc.binary_join_element_wise(*texts, pa.scalar("", pa.large_string())).to_pandas()


def phrases(random: Generator, words: pd.Series, lengths: np.ndarray) -> pd.Series:
    edges = np.concatenate([[0], lengths.cumsum()]).astype(np.int32)
    tokens = pa.array(words.to_numpy(), pa.string()).take(zipf(random, len(words), edges[-1]))
    return pc.binary_join(pa.ListArray.from_arrays(edges, tokens), " ").to_pandas()


def vocabulary(random: Generator) -> pd.Series:
    words = coin(random, 50_000)
    endings = random.choice(["", "s", "n", "ed", ",", "."], len(words), p=[0.4, 0.15, 0.15, 0.1, 0.12, 0.08])
    return pd.concat([pd.Series(COMMON.split()), join(words, endings)], ignore_index=True)


def write(path: Path, columns: dict[str, Any]) -> None:
    options = pyarrow.csv.WriteOptions(delimiter="\t", quoting_style="none", quoting_header="none")
    pyarrow.csv.write_csv(pa.table(columns), path, options)


def write_lines(path: Path, *parts: Any, around: str = "{}") -> None:
    path.write_text(around.format(join(*parts, "\n").str.cat()))


def gap(random: Generator, size: int, folder: Path) -> None:
    words, names = vocabulary(random), coin(random, 30_000).str.title().to_numpy()
    ids, pronoun = join("test-", np.arange(1, size + 1)), random.integers(len(PRONOUNS), size=size)
    given = names[random.integers(3_000, size=(2, size))]
    family = names[random.integers(3_000, len(names), size=(2, size))]
    full = random.random((2, size)) < 0.6
    mentions = [join(given[n], " ", family[n]).where(full[n], family[n]) for n in (0, 1)]
    mentions.append(pd.Series(np.array(PRONOUNS)[pronoun]))
    lengths = [random.integers(1, most, size) for most in (80, 16, 24, 30)]
    fillers = [phrases(random, words, length) for length in lengths]
    pieces = [piece for pair in zip(fillers, mentions, strict=False) for piece in pair] + fillers[3:]
    text = join(*(part for piece in pieces for part in (piece, " ")))
    text = text.str.rstrip(" ,.") + "."
    # The edges of the pieces: A is piece 1, B piece 3 and the pronoun piece 5.
    characters = np.cumsum([piece.str.len() + 1 for piece in pieces], axis=0)
    tokens = np.cumsum([piece.str.count(" ") + 1 for piece in pieces], axis=0)
    gold = random.choice(3, size, p=[0.45, 0.44, 0.11])

    def labels(answer: np.ndarray) -> dict[str, np.ndarray]:
        return {f"{name}-coref": np.where(answer == n, "TRUE", "FALSE") for n, name in enumerate("AB")}

    table = {"ID": ids, "Text": text, "Pronoun": mentions[2], "Pronoun-offset": characters[4]}
    for n, (name, (column, label)) in enumerate(zip("AB", labels(gold).items(), strict=True)):
        table |= {name: mentions[n], f"{name}-offset": characters[2 * n], column: label}
    write(folder / "gold.tsv", table | {"URL": join("http://example.org/wiki/", given[0], "_", family[0])})

    hardness = random.normal(size=size) * 0.7 + 0.15 * (pronoun > 2) + 0.3 * gold + lengths[2] / 60
    for n in range(5):
        odds = np.exp(random.normal(size=(size, 3)) + np.eye(3)[gold] * (2.8 - n / 5 - hardness)[:, None])
        answer, shares = odds.argmax(axis=1), (odds / odds.sum(axis=1, keepdims=True)).round(6)
        columns = dict(zip(["A", "B", "NEITHER"], shares.T, strict=True)) if n < 2 else labels(answer)
        write(folder / f"system-{n + 1}.tsv", {"ID": ids} | columns)
    write(folder / "corrections.tsv", {"id": ids[::100], "answer": np.array(list("ABN"))[answer[::100]]})
    if size > EVERY_SHAPE_UP_TO:
        return

    named = [np.where(random.random(size) < 0.7, mentions[n], family[n]) for n in (0, 1)]
    write(folder / "names.tsv", {"ID": ids, "prediction": np.choose(answer, [*named, given[0][::-1]])})

    def spans(edges: np.ndarray) -> tuple[list[pd.Series], pd.Series]:
        """Those of A, B and the pronoun, and clusters that link the pronoun to the answer."""
        a, b, own = (join("[", edges[at], ", ", edges[at + 1] - 1, "]") for at in (0, 2, 4))
        linked = a.where(answer == 0, b.where(answer == 1, "[0, 1]"))
        return [a, b, own], join("[[", linked, ", ", own, "], [[0, 2], ", b.where(answer == 0, a), "]]")

    start, ((a, b, own), clusters) = join('{"id": "', ids, '", '), spans(tokens)
    write_lines(folder / "characters.jsonl", start, '"clusters": ', spans(characters)[1], "}")
    document = join('"document": ["', text.str.replace(" ", '", "'), '"], ')
    write_lines(folder / "tokens.jsonl", start, document, '"clusters": ', clusters, "}")
    marks = join('"a_subtoken_span": ', a, ', "b_subtoken_span": ', b, ', "pronoun_subtoken_span": ', own)
    predicted = join(', "predicted_clusters": ', clusters, "}")
    write_lines(folder / "spanbert.jsonl", '{"doc_key": "', ids, '", ', marks, predicted)


def wsd(random: Generator, size: int, folder: Path) -> None:
    words, lemmas = vocabulary(random), random.permutation(coin(random, 8_000).to_numpy())
    counts = np.minimum(1 + random.geometric(0.2, len(lemmas)), 40)
    firsts, owner = counts.cumsum() - counts, np.repeat(np.arange(len(lemmas)), counts)
    usual = random.choice(4, len(lemmas), p=[0.45, 0.3, 0.17, 0.08])[owner]
    pos = np.where(random.random(len(owner)) < 0.8, usual, random.integers(4, size=len(owner)))
    senses = join(lemmas[owner], ".", np.arange(len(owner)) - firsts[owner] + 1).array
    glosses, usages = (phrases(random, words, random.integers(5, 16, len(owner))).array for _ in range(2))
    inventory = {"word": lemmas[owner], "sense_id": senses, "pos": POS[pos], "gloss": glosses}
    write(folder / "inventory.tsv", inventory | {"example": usages})

    row, word = np.arange(size), (len(lemmas) * random.random(size) ** 3).astype(int)
    gold = firsts[word] + (counts[word] * random.random(size) ** 2.5).astype(int)
    ids = join("d", row // 1000, ".s", row % 1000, ".t0").array
    left, right = (phrases(random, words, random.integers(2, 24, size)) for _ in range(2))
    sentence = join(left, " <", lemmas[word], "> ", right).array
    table = {"id": ids, "word": lemmas[word], "pos": POS[pos[gold]], "sentence": sentence}
    write(folder / "gold.tsv", table | {"sense": senses[gold]})

    starts, of = counts[word].cumsum() - counts[word], np.repeat(row, counts[word])
    offered = firsts[word][of] + np.arange(len(of)) - starts[of]
    hardness = random.normal(size=size) * 0.7 + 0.2 * pos[gold]
    for n in range(5):
        odds = np.exp(random.normal(size=len(of)) + (offered == gold[of]) * (3 - n / 5 - hardness[of]))
        shares = (odds / np.add.reduceat(odds, starts)[of]).round(6)
        best = np.flatnonzero(odds == np.maximum.reduceat(odds, starts)[of])
        columns = {"id": ids, "prediction": senses[offered[best]]}
        if n == 0:
            columns = {"id": ids[of], "sense_id": senses[offered], "score": shares}
        write(folder / f"system-{n + 1}.tsv", columns | ({"probability": shares[best]} if n == 1 else {}))
    write(folder / "corrections.tsv", {"id": ids[::100], "answer": columns["prediction"][::100]})
    if size > EVERY_SHAPE_UP_TO:
        return

    other = {"id": join("train.", ids), "sentence": join(right, " <", lemmas[word], "> ", left)}
    write(folder / "train.tsv", table | other | {"sense": columns["prediction"]})
    pairs = {"example_id": ids[of], "test_word": lemmas[word][of], "test_pos": POS[pos[gold]][of]}
    pairs |= {"test_sense_id": senses[gold[of]], "test_definition": glosses[gold[of]]}
    pairs |= {"test_sentence": sentence[of], "cwn_sense_id": senses[offered]}
    pairs |= {"cwn_definition": glosses[offered], "cwn_sentence": usages[offered]}
    write(folder / "candidates.tsv", pairs | {"label": offered == gold[of]})

    def tagged(side: pd.Series) -> pd.Series:
        return side.str.replace(r"(\S+) ?", r'<wf lemma="\1" pos="X">\1</wf>' + "\n", regex=True)

    tags = np.array(["NOUN", "VERB", "ADJ", "ADV"])[pos[gold]]
    target = join('<instance id="', ids, '" lemma="', lemmas[word], '" pos="', tags, '">', lemmas[word])
    parts = ['<sentence id="s', row, '">\n', tagged(left), target, "</instance>\n", tagged(right)]
    corpus = '<corpus lang="en">\n<text id="d0">\n{}</text>\n</corpus>\n'
    write_lines(folder / "corpus.data.xml", *parts, "</sentence>", around=corpus)
    write_lines(folder / "corpus.gold.key.txt", ids, " ", senses[gold])
    write_lines(folder / "system.key.txt", ids, " ", columns["prediction"])


if __name__ == "__main__":
    task, size, seed, folder = sys.argv[1:]
    {"gap": gap, "wsd": wsd}[task](np.random.default_rng([int(seed), int(size)]), int(size), Path(folder))
