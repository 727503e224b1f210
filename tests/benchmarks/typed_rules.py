"""CPU time of previews, and of classifying with a dictionary, on 20ng: typed_rules.py CORPORA_DIR"""

import json
import random
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas  # noqa: F401  # The window imports it while it starts.

from baca_gui.errors import BacaError
from baca_gui.project import jobs
from baca_gui.project.editing import list_commands
from baca_gui.project.editing.preview import Draft, preview
from baca_gui.rules.conditions import WordList
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.rules.syntax import parse_entries
from baca_gui.settings import Settings
from tests.benchmarks.measuring import corpus_pair, print_header, print_row

ENTRIES = 10_000
TYPED = json.loads((Path(__file__).parents[1] / "cli" / "typed-rules.json").read_text("utf-8"))


def milliseconds(job, *arguments):
    start = time.process_time()
    job(*arguments)
    return 1000 * (time.process_time() - start)


def with_columns(corpus):
    """Made up, but for the first line as a subject."""
    chance = random.Random(0)
    makers = {
        "tier": lambda _: chance.choice(["gold", "standard"]),
        "amount": lambda _: f"{chance.uniform(0, 1000):.2f}",
        "created": lambda _: f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
        "subject": lambda text: text[:80].partition("\n")[0],
    }
    return replace(corpus, columns={name: list(map(make, corpus.texts)) for name, make in makers.items()})


def dictionary(state):
    """Words and stems with a * from the commonest 20,000 but for the first 100, and pairs from the texts."""
    index, chance = state.dataset.index, random.Random(0)
    common = [index.spelling(term) for term in np.argsort(-index.document_frequency)[100:20_000]]
    words = chance.sample([word for word in common if word.isalpha() and len(word) > 3], 8_000)
    pairs = set()
    while len(pairs) < ENTRIES - len(words):
        pieces = chance.choice(state.corpus.texts).lower().split()
        pair = pieces[chance.randrange(len(pieces) + 1) :][:2]
        if len(pair) == 2 and "".join(pair).isalpha():
            pairs.add(" ".join(pair))
    wild = [f"{word[:6]}*" for word in words[4_000:7_800]] + [f"*{word[-5:]}" for word in words[7_800:]]
    return [*words[:4_000], *wild, *sorted(pairs)]


if __name__ == "__main__":
    train, test = corpus_pair(Path(sys.argv[1]), "20ng")
    state = jobs.train(jobs.start(with_columns(train)), Settings()).state
    typed = dictionary(state)
    print(f"Parsing {ENTRIES:,} entries: {milliseconds(parse_entries, typed, state.analyzer):.0f} ms")
    entries = parse_entries(typed, state.analyzer)
    lists = [WordList(name, tuple(entries[at::20])) for at, name in enumerate(state.classes)]
    state = list_commands.set_lists(
        state, [WordList("all", entries), WordList("fifty", entries[::200])]
    ).state

    def previewed(rule):
        preview(state, Draft(rule, state.classes[0]))

    # Loads the kernels, with other rules than those measured.
    for rule in ("warm", '"warm up"', "wa*m NEAR/2 <ID>", "wa*m"):
        previewed(rule)
    print_header("Rule", "First preview, ms", "Again, ms")
    for rule in [
        *(rule for group in TYPED for rule in group["rules"]),
        "/\\w+ing/",
        "LIST(fifty)",
        "LIST(all)",
    ]:
        try:
            print_row(f"`{rule}`", *(f"{milliseconds(previewed, rule):.0f}" for _ in range(2)))
        except BacaError:
            continue

    model = state.model
    models = {"Mined rules alone": model}
    for name, conditions in ("With the entries as rules", entries), ("With the entries in 20 lists", lists):
        labels = np.arange(len(conditions)) % len(model.classes)
        rules = RuleSet.from_expressions(model.classes, labels, conditions, flags=Flag.WRITTEN)
        models[name] = model.with_rules(model.rules.joined(rules).distinct())
    runs = [[milliseconds(each.classify_texts, test.texts) for each in models.values()] for _ in range(6)]
    times = np.median(runs[1:], axis=0)
    print_header("Model", "Classifying the test file, ms", "Speed")
    for name, taken in zip(models, times, strict=True):
        print_row(name, f"{taken:.0f}", f"{times[0] / taken:.0%}")
