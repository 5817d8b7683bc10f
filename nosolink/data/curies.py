"""Ids as SSSOM wants them: each with a prefix, and each prefix with its address."""

import re
import uuid
from urllib.parse import quote, unquote

BARE = "local"  # the prefix of an id that has none

_OBO = (
    "BFO CHEBI CIDO CL DOID ECTO GO HP IDO MAXO MFOMD MONDO MP MPATH NBO NCBITaxon NCIT OAE OBA "
    "OBI OGMS PATO SCDO SYMP UBERON VO"
)
_BIOPORTAL = "http://purl.bioontology.org/ontology/"
# Each expansion, under all the ways in which ontologies spell its prefix.
_SPELLED = {prefix: f"http://purl.obolibrary.org/obo/{prefix}_" for prefix in _OBO.split()} | {
    "EFO": "http://www.ebi.ac.uk/efo/EFO_",
    "GARD": "https://rarediseases.info.nih.gov/?gard_id=",
    "ICD9CM ICD9": f"{_BIOPORTAL}ICD9CM/",
    "ICD10CM": f"{_BIOPORTAL}ICD10CM/",
    "ICD10WHO ICD10": "https://icd.who.int/browse10/2019/en#/",
    "icd11.foundation": "http://id.who.int/icd/entity/",
    "KEGG": "http://www.kegg.jp/entry/",
    "LOINC": "https://loinc.org/",
    "MEDDRA": f"{_BIOPORTAL}MEDDRA/",
    "MEDGEN": "https://www.ncbi.nlm.nih.gov/medgen/",
    "MESH MSH": "http://id.nlm.nih.gov/mesh/",
    "NANDO": "https://nanbyodata.jp/disease/NANDO:",
    "NCI": "http://purl.obolibrary.org/obo/NCIT_",
    "OMIM MIM": "https://omim.org/MIM:",
    "OMIMPS": "https://omim.org/MIM:PS",
    "Orphanet ORDO ORPHA": "http://www.orpha.net/ORDO/Orphanet_",
    "SNOMEDCT SNOMED SCTID": "http://snomed.info/id/",
    "UMLS UMLS_CUI": "https://uts.nlm.nih.gov/uts/umls/concept/",
    "sha256": "hash://sha256/",
}
_EXPANSIONS = {prefix.upper(): url for some, url in _SPELLED.items() for prefix in some.split()}
_BUILT_IN = ("owl", "rdf", "rdfs", "semapv", "skos", "sssom", "xsd", "linkml")
_DATED = re.compile(r"(?<=SNOMEDCT)_US(_\d+)*$")
_CURIE = re.compile(r"([A-Za-z_][\w.-]*):(.+)", re.ASCII | re.DOTALL)
_ADDRESS = re.compile(r"(https?://.*[/#=])([^/#=]+)")
_UNSAFE = re.compile(r'[\s|%<>"{}\\^`]')


def has_prefix(id_: str) -> bool:
    return bool(_CURIE.fullmatch(id_))


def forms(id_: str) -> tuple[str, ...]:
    """An id, and what it may have been before it had to be written as a CURIE.

    >>> forms("local:Ward%207"), forms("HP:1")[-1]
    (('local:Ward%207', 'Ward 7'), 'http://purl.obolibrary.org/obo/HP_1')
    """
    prefix, _, code = id_.partition(":")
    address = [url + code] if (url := _EXPANSIONS.get(prefix.upper())) else []
    return id_, unquote(id_.removeprefix(f"{BARE}:")), *address


class CurieMap:
    """The prefixes of the ids that were written so far. Those `declared` before keep their own."""

    def __init__(self, declared: dict[str, str] | None = None) -> None:
        self.expansions = dict(declared or {})
        self._prefixes = {url: prefix for prefix, url in self.expansions.items()}

    def curie(self, id_: str, bare: str = BARE) -> str:
        """The id as it is, if it can be. Of two prefixes for one address, the first is used."""
        if address := _ADDRESS.fullmatch(id_):
            known = (item for item in _SPELLED.items() if id_.startswith(item[1]))
            unknown = f"ns{len(self.expansions)}", address[1]
            spellings, url = max(known, key=lambda item: len(item[1]), default=unknown)
            return f"{self._declared(spellings.split()[0], url)}:{id_.removeprefix(url)}"
        prefix, code = parts.groups() if (parts := _CURIE.fullmatch(id_)) else (bare, id_)
        if prefix not in self.expansions and prefix not in _BUILT_IN:
            prefix = self._declared(prefix, _expansion(prefix))
        return f"{prefix}:{_UNSAFE.sub(lambda found: quote(found[0]), code)}"

    def _declared(self, prefix: str, url: str) -> str:
        prefix = self._prefixes.setdefault(url, prefix)
        self.expansions[prefix] = url
        return prefix


def _expansion(prefix: str) -> str:
    """A prefix that is not known gets a name that is nobody's address, the same in every file."""
    known = _EXPANSIONS.get(_DATED.sub("", prefix.upper()))
    return known or f"{uuid.uuid5(uuid.NAMESPACE_URL, f'nosolink:{prefix}').urn}#"
