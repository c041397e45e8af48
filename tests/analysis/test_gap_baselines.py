"""Names, roles and the rule-based resolvers. In a passage, ^ marks the pronoun and [ ] the gold name."""

import re
import subprocess
import sys

import pytest

from misread.analysis.gap.baselines import BASELINES, resolve
from misread.analysis.gap.syntax import VALUES, describe, people

STRUCTURAL = ["syntactic-distance", "parallelism", "parallelism-url"]
WIKI = "http://en.wikipedia.org/wiki/"


def parse(nlp, marked):
    def plain(text):
        return re.sub(r"[][^]", "", text)

    offset = {mark: len(plain(marked.partition(mark)[0])) for mark in "^[]"}
    return nlp(plain(marked)), offset["^"], (offset["["], offset["]"]) if "[" in marked else None


def answers(nlp, marked, **options):
    doc, pronoun, _ = parse(nlp, marked)
    return {name: span and doc.text[slice(*span)] for name, span in resolve(doc, pronoun, **options).items()}


@pytest.mark.cases(
    "text, expected",
    full_names=("Mary Smith met John Brown.", ["Mary Smith", "John Brown"]),
    possessive=("We read Mary Smith's book.", ["Mary Smith"]),
    title=("We thanked Dr. Susan Clark.", ["Dr. Susan Clark"]),
    particle=("Ludwig van Beethoven wrote nine symphonies.", ["Ludwig van Beethoven"]),
    hyphen=("Sarah Lloyd-Jones won.", ["Sarah Lloyd-Jones"]),
    conjuncts=("Mary and Susan left.", ["Mary", "Susan"]),
    places_and_dates=("Mary moved from Paris to London in March.", ["Mary"]),
    organisation=("The United Nations hired John Brown.", ["John Brown"]),
    nobody=("It rained all day.", []),
    empty=("", []),
)
def test_people(nlp, text, expected):
    assert [name.text for name in people(nlp(text))] == expected


@pytest.mark.cases(
    "marked, pronoun_role, gold_role, parallel",
    subjects=("[Mary] said that ^she was tired.", "subject", "subject", "yes"),
    passive=("[Mary] was hired, and ^she was promoted.", "subject", "subject", "yes"),
    object_her=("John called [Mary], and Peter thanked ^her.", "object", "object", "yes"),
    possessive_her=("[Mary] sold ^her house.", "possessive", "subject", "no"),
    possessives=("[Mary]'s book made ^her name famous.", "possessive", "possessive", "yes"),
    small_clause=("[Mary] arrived, and John let ^her sit.", "object", "subject", "no"),
    preposition=("John spoke to [Mary] before ^she left.", "subject", "object", "no"),
    conjunct=("John and [Mary] left because ^she was tired.", "subject", "subject", "yes"),
    apposition=("My sister, [Mary], said that ^she was tired.", "subject", "subject", "yes"),
    part_of_a_name=("[Mary] Smith said that ^she was tired.", "subject", "subject", "yes"),
    part_of_a_word=("M[ar]y said that ^she was tired.", "subject", "subject", "yes"),
    predicate=("The winner was [Mary], and ^she wept.", "subject", "other", "no"),
    neither=("Mary said that ^he was tired.", "subject", "neither", "neither"),
)
def test_roles(nlp, marked, pronoun_role, gold_role, parallel):
    facets = describe(*parse(nlp, marked))
    assert facets["pronoun_role"] == pronoun_role
    assert facets["gold_role"] == gold_role
    assert facets["parallel"] == parallel


@pytest.mark.cases(
    "marked, count, rank",
    nearest=("John met [Mary], and ^she smiled.", "0-2", "1"),
    third=("[Mary] met John and Peter, and ^she smiled.", "3", "3"),
    far=("[Mary] met John, Peter, David and Paul, and ^she smiled.", "5", "4+"),
    crowd=("John, Peter, David, Paul, George, Henry and [Mary] came, and ^she sang.", "6+", "1"),
    one_person_twice=("[Mary] met John Brown. Brown greeted Peter, and ^she smiled.", "3", "3"),
    nearest_mention_counts=("[Mary Smith] met John. Then Smith said that ^she was tired.", "0-2", "1"),
    family=("Smith met John Smith and [Mary Smith] and Peter Smith. ^She smiled.", "3", "2"),
    neither=("John met Peter, and ^she smiled.", "0-2", "neither"),
)
def test_people_and_rank(nlp, marked, count, rank):
    facets = describe(*parse(nlp, marked))
    assert (facets["people"], facets["gold_rank"]) == (count, rank)


@pytest.mark.parametrize("text", ["", "  ", "Mary said that she was tired."])
@pytest.mark.parametrize("pronoun", [-5, 0, 4, 15, 999])
@pytest.mark.parametrize("span", [(0, 4), (2, 2), (9, 3), (4, 5), (-3, 2), (0, 999), (500, 600)])
def test_wrong_offsets_are_survived(nlp, text, pronoun, span):
    doc = nlp(text)
    facets = describe(doc, pronoun, span)
    assert list(facets) == list(VALUES)
    assert all(value in VALUES[key] for key, value in facets.items())
    assert list(resolve(doc, pronoun)) == list(BASELINES)
    assert set(resolve(doc, pronoun, mentions=[span]).values()) <= {span, None}


@pytest.mark.cases(
    "baseline, marked, expected",
    nearest=("token-distance", "Mary called Susan because ^she was late.", "Susan"),
    nearest_follows=("token-distance", "Mary left early that day with ^her friend Susan.", "Susan"),
    tie_goes_back=("token-distance", "Mary told ^her about Susan.", "Mary"),
    frequent=("topical", "Mary Smith sang. Smith met Susan, and ^she smiled.", "Smith"),
    equally_frequent=("topical", "Mary called Susan because ^she was late.", "Susan"),
    tree=("syntactic-distance", "Mary, who had met Susan, sold ^her house.", "Mary"),
    fronted=("syntactic-distance", "Susan resigned. After ^her election, Mary moved away.", "Mary"),
    subject=("parallelism", "Mary called Susan. ^She was late.", "Mary"),
    object=("parallelism", "Mary called Susan. Then Alice thanked ^her.", "Susan"),
    possessive=("parallelism", "Mary, who had read Susan's book, sold ^her house.", "Mary"),
)
def test_rules(nlp, baseline, marked, expected):
    assert answers(nlp, marked)[baseline] == expected


@pytest.mark.parametrize("baseline", STRUCTURAL)
@pytest.mark.cases(
    "marked",
    same_verb="Mary arrived. Susan thanked ^her.",
    preposition="Mary arrived. Susan talked to ^her.",
    understood_subject="Mary arrived. Susan tried to help ^her.",
    controlled_subject="Mary asked Susan to help ^her.",
    shared_subject="Mary arrived. Susan stood up and thanked ^her.",
    relative_clause="Mary met Susan, who thanked ^her.",
    commanded="Mary arrived. ^She said that Susan was late.",
    conjunct="Mary arrived. ^She and Susan had lunch.",
    own_friend="Mary arrived. ^Her friend Susan was late.",
    title="Mary arrived. Mr. Brown was late. ^She waited.",
    kinship="Mary arrived. My brother Peter was late. ^She waited.",
    reflexive="Susan arrived. Mary blamed ^herself.",
)
def test_syntax_leaves_only_mary(nlp, baseline, marked):
    assert answers(nlp, marked)[baseline] == "Mary"


def test_token_distance_stands_in_when_syntax_rules_out_everyone(nlp):
    assert set(answers(nlp, "Susan thanked ^her.").values()) == {"Susan"}


def test_no_name_gives_no_answer(nlp):
    assert answers(nlp, "The doctor said that ^she was late.") == dict.fromkeys(BASELINES)


@pytest.mark.cases(
    "marked, page, expected",
    title=("Mary called Susan. ^She was late.", "Susan_Clark", "Susan"),
    fragment=("Mary called Susan. ^She was late.", "Susan_Clark#Mary", "Susan"),
    escaped=("Mary called Renée Clark. ^She was late.", "Ren%C3%A9e_(singer)", "Renée Clark"),
    whole_words=("Mary called Susan. ^She was late.", "Susanna_Clark", "Mary"),
    clause_subject_wins=("Susan arrived, and Mary sold ^her house.", "Susan_Clark", "Mary"),
    later_sentence_wins=("Susan arrived. Mary was late. ^She ran.", "Susan_Clark", "Mary"),
)
def test_only_parallelism_url_reads_the_url(nlp, marked, page, expected):
    without = answers(nlp, marked)
    assert without["parallelism"] == without["parallelism-url"] == "Mary"
    assert answers(nlp, marked, url=WIKI + page) == {**without, "parallelism-url": expected}


def test_gold_mentions_are_the_only_candidates_and_come_back_as_given(nlp):
    doc, pronoun, _ = parse(nlp, "Mary met Susan. Then Alice said that ^she was late.")
    mary, part_of_susan = (0, 4), (9, 12)
    found = resolve(doc, pronoun, mentions=[mary, part_of_susan])
    assert (found["parallelism"], found["token-distance"]) == (mary, part_of_susan)
    assert found == resolve(doc, pronoun, mentions=[part_of_susan, mary])
    assert resolve(doc, pronoun, mentions=[]) == dict.fromkeys(BASELINES)


def test_random_reaches_every_name_whatever_the_order(nlp):
    passages = [f"Mary met Susan and Alice {times} times, and ^she smiled." for times in range(2, 32)]
    forwards = [answers(nlp, passage)["random"] for passage in passages]
    backwards = [answers(nlp, passage)["random"] for passage in reversed(passages)]
    assert forwards == backwards[::-1]
    assert set(forwards) == {"Mary", "Susan", "Alice"}


def test_importing_does_not_load_spacy():
    code = "import sys, misread.analysis.gap.baselines; assert 'spacy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
