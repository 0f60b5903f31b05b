"""Score the sentence splitter on the Golden Rules: python benchmarks/sentences.py FILE.jsonl.gz"""

import gzip
import json
import sys

from dac.text import plain, sentences


def main(path: str) -> None:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        rules = [json.loads(line) for line in file]
    missed = []
    for rule in rules:
        blocks = [block.prose.text for block in plain.parse(rule["text"]).blocks]
        found = [span.of(text) for text in blocks for span in sentences.split(text)]
        if found != [" ".join(sentence.split()) for sentence in rule["sentences"]]:
            missed.append(str(rule["id"]))
    print(f"{len(rules) - len(missed)} of {len(rules)} right. Missed: {', '.join(missed)}")


if __name__ == "__main__":
    main(sys.argv[1])
