"""Annotations as one HTML page, which has no script and loads nothing."""

from html import escape

from nosolink.formats.columns import named
from nosolink.formats.texts.outputs import Annotated, TextWriter
from nosolink.search import Annotation

_OPENING = """\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Diseases found by nosolink</title>
<style>
:root { color-scheme: light dark; }
body { font: 1rem/1.7 system-ui, sans-serif; max-width: 50rem; margin: 2rem auto; padding: 0 1rem; }
section { border-top: 1px solid #8886; }
h2 { font-size: 1rem; }
h2, .text { white-space: pre-wrap; overflow-wrap: anywhere; }
mark { color: inherit; background: #2a63; border-radius: .2em; padding: .1em; }
.uncertain { background: #ea04; }
.negated { background: #e333; text-decoration: line-through; }
.family { background: #38f3; }
.unlinked { outline: 1px dashed; }
mark[data-said]::after {
  content: attr(data-said); display: inline-block; margin-left: .4em;
  font-size: .7em; font-weight: bold; text-transform: uppercase;
}
details { margin-bottom: 1rem; }
th, td { padding-right: 1em; text-align: left; vertical-align: top; }
</style>
</head>
<body>
<h1>Diseases found by nosolink</h1>
<p>Marks: <mark>present</mark>, <mark class="uncertain">uncertain</mark>,
<mark class="negated">negated</mark>, <mark class="family">a relative's</mark>,
<mark class="unlinked">no id</mark>. Point at one for its concept.</p>
"""
_HEADER = "<tr><th>Span<th>Mention<th>Assertion<th>Concept<th>Confidence"


class PageWriter(TextWriter):
    def start(self) -> None:
        self.emit([_OPENING])

    def write(self, batch: list[Annotated]) -> None:
        self.emit(map(_section, batch))

    def finish(self) -> None:
        self.emit(["</body>\n</html>\n"])


def _section(done: Annotated) -> str:
    if done.fault:
        body = f"<p>Refused: {escape(done.fault[:200])}</p>"
    else:
        text = "".join(_marked(text, mention) for text, mention in done.pieces())
        body = f'<p class="text">{text}</p>\n{_listing(done.found)}'
    return f"<section>\n<h2>{escape(done.text.where)}</h2>\n{body}\n</section>\n"


def _marked(text: str, mention: Annotation | None) -> str:
    if mention is None:
        return escape(text)
    classes = mention.assertion + ("" if mention.ids else " unlinked")
    said = "" if mention.assertion == "present" else f' data-said="{mention.assertion}"'
    title = escape(_concepts(mention))
    return f'<mark class="{classes}"{said} title="{title}">{escape(text)}</mark>'


def _listing(found: list[Annotation]) -> str:
    if not found:
        return "<p><i>No disease found.</i></p>"
    rows = "".join(
        f"\n<tr><td>{m.start}-{m.end}<td>{escape(m.text)}<td>{m.assertion}"
        f"<td>{escape(_concepts(m))}<td>{m.confidence:.2f}"
        for m in found
    )
    summary = f"<summary>Mentions: {len(found):,}</summary>"
    return f"<details>{summary}<table>{_HEADER}{rows}</table></details>"


def _concepts(mention: Annotation) -> str:
    link = named(mention)
    concepts = "; ".join(f"{part.candidate.name} ({part.candidate.id})" for part in link.parts)
    return concepts or link.reason or "no link"
