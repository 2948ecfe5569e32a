"""Writes data/word-vectors.gz. data/README.md says what it needs and what the file holds."""
import gzip
import re

import numpy as np
import spacy
import spacy_lookups_data
from spacy.util import load_language_data

WORDS, DIMENSIONS = 30_000, 128

vocab = spacy.load("en_core_web_lg").vocab
frequency = load_language_data(spacy_lookups_data.en["lexeme_prob"])
by_frequency = sorted(frequency, key=lambda word: -frequency[word])
words = [word for word in by_frequency if re.fullmatch("[a-z]+", word) and vocab.has_vector(word)][:WORDS]


def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


vectors = unit(np.array([vocab.get_vector(word) for word in words]))
# What all common words share says nothing about any of them.
vectors -= vectors[:10_000].mean(axis=0)
axes = np.linalg.svd(vectors[:20_000], full_matrices=False)[2][:DIMENSIONS]
numbers = np.round(unit(vectors @ axes.T) * 127).astype(np.int8)

with open("data/word-vectors.gz", "wb") as file:
    file.write(gzip.compress(" ".join(words).encode() + b"\n" + numbers.tobytes(), mtime=0))
