import gzip

import pytest

from nosolink import NosolinkError
from nosolink.data.pubmed import is_pubmed, read_pubmed
from nosolink.data.source import Source

PUBMED = """\
<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle, 1st January 2025//EN" "pubmed.dtd">
<!-- saved by hand -->
<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID Version="1">11</PMID><Article>
<ArticleTitle><i>ATP7B</i> in Wilson <!-- x -->disease</ArticleTitle>
<Abstract><AbstractText Label="AIMS">Cu<sup>2+</sup> &amp; high
    blood pressure.</AbstractText><AbstractText Label="EMPTY"/>
<AbstractText Label="UNLABELLED">No pneumonia.</AbstractText>
<CopyrightInformation>Ours</CopyrightInformation></Abstract></Article>
<OtherAbstract><AbstractText>Maladie</AbstractText></OtherAbstract>
<CommentsCorrectionsList><CommentsCorrections><PMID>99</PMID></CommentsCorrections>
</CommentsCorrectionsList></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation><PMID>12</PMID>
<Article><ArticleTitle>Zinc.</ArticleTitle></Article></MedlineCitation></PubmedArticle>
<PubmedBookArticle><BookDocument><PMID>13</PMID><Book><BookTitle>Gout</BookTitle></Book>
</BookDocument></PubmedBookArticle>
<DeleteCitation><PMID>14</PMID><PMID>15</PMID></DeleteCitation>
</PubmedArticleSet>
"""


def test_titles_and_abstracts_are_read_and_nothing_else(write, caplog):
    caplog.set_level("INFO", "nosolink")
    with Source(write("in.xml.gz", gzip.compress(PUBMED.encode()))) as source:
        assert is_pubmed(source)
        assert [(d.id, d.text) for d in read_pubmed(source)] == [
            ("11", "ATP7B in Wilson disease AIMS: Cu2+ & high blood pressure.\nNo pneumonia."),
            ("12", "Zinc."),
            ("13", "Gout"),
        ]
    assert "deleted citations (2)" in caplog.text


def test_a_file_cut_short_is_named(write):
    with (
        Source(write("in.xml", PUBMED[:-30])) as source,
        pytest.raises(NosolinkError, match=r"in\.xml: not PubMed XML"),
    ):
        list(read_pubmed(source))
