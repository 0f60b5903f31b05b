"""The baseline for speed.py: pairs on standard input, through transformers."""

import json
import sys
import time

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

name, revision, kind = sys.argv[1:]
tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
model = AutoModelForSequenceClassification.from_pretrained(
    name, revision=revision, dtype=getattr(torch, kind)
).eval()
for line in sys.stdin:
    start = time.perf_counter()
    with torch.inference_mode():
        logits = model(**tokenizer(*json.loads(line), return_tensors="pt")).logits[0]
    label = model.config.id2label[int(logits.argmax())].lower()
    print(json.dumps([label, time.perf_counter() - start]), flush=True)
