"""Input over a limit is refused in little time and memory."""

import gzip
import os
import subprocess
import sys

import pytest

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (1_900_000_000, 1_900_000_000))
import misread
try:
    misread.load(sys.argv[1], gold_key=sys.argv[2])
except misread.MisreadError as error:
    print(error)
"""
# Threads and Arrow's own allocator reserve address space that they never use.
LEAN = {"ARROW_DEFAULT_MEMORY_POOL": "system", "OMP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
SENTENCE = '<corpus><sentence id="s"><instance id="t">{}</instance></sentence></corpus>'
COLUMNS = ",".join(f"pred_{number}" for number in range(51))

OVER = {
    "a gzip bomb": (lambda: gzip.compress(bytes(10_000_000)) * 201, "2 GB"),
    "a huge passage": (lambda: f"text,pronoun,gold\n{'he ' * 3_000_000},he,Bo\n", "100,000 characters"),
    "too many examples": (lambda: "sense\n" + "a\n" * 5_000_001, "5,000,000 examples"),
    "nested entities": (
        lambda: f'<!DOCTYPE corpus [<!ENTITY e0 "ha">{ENTITIES}]>' + SENTENCE.format("&e12;"),
        "never expands",
    ),
}


@pytest.fixture
def capped(write):
    if sys.platform != "linux":
        pytest.skip("Only Linux enforces a cap on address space.")

    def capped(path):
        command = [sys.executable, "-c", CAPPED, path, write("key.txt", "t x\n")]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60, env=os.environ | LEAN)
        return done.stdout or done.stderr

    return capped


@pytest.mark.parametrize(("content", "message"), OVER.values(), ids=OVER)
def test_refused_under_a_cap(capped, write, content, message):
    assert message in capped(write("gold", content()))


def test_a_file_over_2_gb_is_not_read(capped, write):
    os.truncate(path := write("gold", ""), 2_000_000_001)
    assert "2 GB" in capped(path)


def test_the_longest_passage_counts_characters(load, refusal):
    assert len(load(f"sentence,sense\n{'停' * 100_000},a\n").gold) == 1
    assert "line 2, column sentence" in refusal(f"sentence,sense\n{'停' * 100_001},a\n")
    assert "100,000 characters" in refusal(SENTENCE.format("a" * 100_001), gold_key="t x\n")


def test_too_many_systems_are_refused_unread(refusal, tmp_path):
    assert "51 systems" in refusal(tmp_path / "absent", *[tmp_path / "absent"] * 51)
    assert "51 systems" in refusal(f"sense,{COLUMNS}\n{'a,' * 51}a\n")


def test_an_external_entity_is_not_fetched(refusal, write):
    entity = f'<!DOCTYPE corpus [<!ENTITY e SYSTEM "{write("other.txt", "text").as_uri()}">]>'
    assert "never expands" in refusal(entity + SENTENCE.format("&e;"), gold_key="t x\n")
