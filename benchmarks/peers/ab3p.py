"""Ab3P's abbreviations: a JSON list of texts in, and each one's short and long forms out."""

import json
import sys

from pyab3p import Ab3p

if __name__ == "__main__":
    find = Ab3p().get_abbrs
    found = [[(p.short_form, p.long_form) for p in find(text)] for text in json.load(sys.stdin)]
    print(json.dumps(found))
