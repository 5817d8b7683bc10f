"""Where ids lead, and what a phone shows."""

from nosolink import Concept
from nosolink.indexer import build_index, save_index

SERIES = "https://omim.org/phenotypicSeries/PS"
PAGES = {
    "MESH:D006527": "https://meshb.nlm.nih.gov/record/ui?ui=D006527",
    "MSH:C000657245": "https://meshb.nlm.nih.gov/record/ui?ui=C000657245",
    "OMIM:277900": "https://omim.org/entry/277900",
    "MIM:104300": "https://omim.org/entry/104300",
    "OMIM:PS168600": f"{SERIES}168600",
    "MIM:PS105400": f"{SERIES}105400",
    "OMIMPS:236100": f"{SERIES}236100",
    "DOID:893": "https://disease-ontology.org/term/DOID:893",
    "MONDO:0010200": "https://purl.obolibrary.org/obo/MONDO_0010200",
    "HP:0001250": "https://purl.obolibrary.org/obo/HP_0001250",
    "NCIT:C84756": "https://purl.obolibrary.org/obo/NCIT_C84756",
    "NCI:C2985": "https://purl.obolibrary.org/obo/NCIT_C2985",
    "EFO:0006471": "https://www.ebi.ac.uk/efo/EFO_0006471",
    "Orphanet:905": "https://www.orpha.net/en/disease/detail/905",
    "ORDO:586": "https://www.orpha.net/en/disease/detail/586",
    "UMLS:C0019202": "https://uts.nlm.nih.gov/uts/umls/concept/C0019202",
    "UMLS_CUI:C0011849": "https://uts.nlm.nih.gov/uts/umls/concept/C0011849",
    "ICD10CM:E83.01": "https://purl.bioontology.org/ontology/ICD10CM/E83.01",
    "ICD9CM:275.1": "https://purl.bioontology.org/ontology/ICD9CM/275.1",
    "ICD10WHO:E83.0": "https://icd.who.int/browse10/2019/en#/E83.0",
    "MedDRA:10019819": "https://purl.bioontology.org/ontology/MEDDRA/10019819",
    "MEDGEN:42426": "https://www.ncbi.nlm.nih.gov/medgen/42426",
    "SCTID:88518009": "https://snomed.info/id/88518009",
    "SNOMEDCT_US_2023_03_01:73211009": "https://snomed.info/id/73211009",
    "LOCAL:17": None,
}


def test_each_id_links_to_its_own_page(blank, serving, tmp_path):
    names = {id_: f"{chr(97 + number) * 3}itis" for number, id_ in enumerate(PAGES)}
    save_index(build_index(Concept(i, (name,)) for i, name in names.items()), tmp_path / "index")
    with serving("--index", tmp_path / "index") as server:
        blank.open(server.url)
        blank.paste(names.values())
        blank.wait("#summary", f"{len(PAGES)} of {len(PAGES)} linked")
        assert {e.text: e.get_attribute("href") for e in blank.all("#results .id")} == PAGES


def test_a_phone_shows_parents_and_confidence_whole(page):
    phone = {"width": 340, "height": 700, "deviceScaleFactor": 1, "mobile": True}
    page.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    page.paste(["stage IV breast cancer"])
    page.wait(".picker .parents", "under Neoplasms")
    page.wait(".answer .parents", "under Neoplasms")
    page.wait(".confidence", "%")
    cut = """return [...document.querySelectorAll("body, .parents, .confidence, #output button")]
        .filter((e) => e.scrollWidth > e.clientWidth || e.getBoundingClientRect().right > 340)
        .map((e) => e.outerHTML)"""
    assert page.browser.execute_script(cut) == []
