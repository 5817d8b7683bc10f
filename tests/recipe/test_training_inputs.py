"""What the encoder is given to learn from."""

import torch

from nosolink import Concept
from nosolink.data.concepts import Vocabulary
from nosolink.encoder.examples import Examples
from recipe import teacher


def test_the_teacher_is_asked_about_each_text_once(monkeypatch, tmp_path):
    asked = []

    def ask(texts):
        asked.extend(texts)
        return torch.tensor([[float(len(text))] for text in texts])

    monkeypatch.setattr(teacher, "_ask", ask)
    teacher.answers(["gout", "mumps"], tmp_path)
    assert teacher.answers(["mumps", "measles", "gout"], tmp_path).tolist() == [[5], [7], [4]]
    assert asked == ["gout", "mumps", "measles"]


def test_a_lent_name_joins_its_concept_unless_a_finer_one_has_it():
    coarse = Concept("A:1", ("anemia",), narrower=("favism", "mild anemia"))
    examples = Examples([Vocabulary([coarse]), Vocabulary([Concept("B:1", ("favism",))])])
    labels = dict(zip(examples.keys, examples.labels, strict=True))
    assert labels["mild anemia"] == labels["anemia"] != labels["favism"]
