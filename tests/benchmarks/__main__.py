"""Prints the tables of docs/development/benchmarks.md: python -m tests.benchmarks CORPORA_DIR [NAME...]

Each benchmark runs in a process of its own, and can also be run alone, some with options.
"""

import argparse
import subprocess
import sys

NAMES = (
    "accuracy",
    "sensible",
    "few_labels",
    "speed",
    "classifying",
    "mining",
    "positive_unlabelled",
    "screening",
    "suspects",
    "drift",
    "label_keys",
    "confidence",
    "shares",
    "thresholds",
    "suggestions",
    "near_duplicates",
    "scale",
    "launch",
    "workbench",
    "typed_rules",
    "tree",
    "features",
    "files",
    "storage",
    "merging",
    "versions",
    "names",
    "stress",
)
WITHOUT_CORPORA = ("launch", "stress")

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
parser.add_argument("corpora", help="a folder of NAME.train.jsonl.gz and NAME.test.jsonl.gz files")
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
options = parser.parse_args()
failed = []
for name in options.names or NAMES:
    print(f"\n## {name}", flush=True)
    command = [
        sys.executable,
        "-m",
        f"tests.benchmarks.{name}",
        *[options.corpora] * (name not in WITHOUT_CORPORA),
    ]
    if subprocess.run(command, check=False).returncode:
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
