"""How many words an export lists as names, and what removing them all costs: names.py CORPORA_DIR"""

import sys
from pathlib import Path

from baca_gui.project import jobs
from baca_gui.project.measuring.scoring import score_corpus
from baca_gui.project.rule_check.identifier_removal import identifiers_in, remove_identifiers
from baca_gui.project.rule_check.identifiers import model_words
from tests.benchmarks.measuring import corpus_pair

if __name__ == "__main__":
    print("| Corpus | Words | Listed | Test accuracy | Without them |\n|---|--:|--:|--:|--:|")
    for name in ("bbc", "cfpb", "banking77", "20ng"):
        train, test = corpus_pair(Path(sys.argv[1]), name)
        state = jobs.finish(jobs.start(train)).state
        found = identifiers_in(state)
        after = jobs.refit(remove_identifiers(state, found).state)
        scores = (f"{score_corpus(each.model, '', test)[0].scores.accuracy:.1%}" for each in (state, after))
        print(f"| {name} | {len(model_words(state.model)):,} | {len(found):,} | {' | '.join(scores)} |")
