import numpy as np

from nosolink import Concept
from nosolink.encoder.features import pack_letters
from nosolink.indexer import build_index
from nosolink.search.initials import packed_initials


def test_initials_skip_function_words_and_keep_numbers_whole():
    initials = {
        "gout": "",
        "of the": "",
        "cancer of the lung": "cl",
        "ataxia type 17": "at17",
        "болезнь крона": "бк",
        "b c d e f g h 123 k": "bcdefgh1",
        "trisomy 1234567890 x": "t1234567",
    }
    index = build_index([Concept("1", list(initials))])
    assert np.array_equal(
        packed_initials(index.words, index.names.words), pack_letters(list(initials.values()))
    )
