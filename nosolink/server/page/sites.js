// Where each kind of id has its own page.

const OBO = ["HP", "IDO", "MONDO", "MP", "MPATH", "NCIT", "OGMS", "SYMP"];
const BIOPORTAL = ["ICD9CM", "ICD10CM", "MEDDRA"];

const SITES = new Map([
  ...OBO.map((prefix) => [prefix, `https://purl.obolibrary.org/obo/${prefix}_`]),
  ...BIOPORTAL.map((prefix) => [prefix, `https://purl.bioontology.org/ontology/${prefix}/`]),
  ["DOID", "https://disease-ontology.org/term/DOID:"],
  ["EFO", "https://www.ebi.ac.uk/efo/EFO_"],
  ["ICD10", "https://icd.who.int/browse10/2019/en#/"],
  ["MEDGEN", "https://www.ncbi.nlm.nih.gov/medgen/"],
  ["MESH", "https://meshb.nlm.nih.gov/record/ui?ui="],
  ["OMIM", "https://omim.org/entry/"],
  ["OMIMPS", "https://omim.org/phenotypicSeries/PS"],
  ["ORPHANET", "https://www.orpha.net/en/disease/detail/"],
  ["SNOMEDCT", "https://snomed.info/id/"],
  ["UMLS", "https://uts.nlm.nih.gov/uts/umls/concept/"],
]);

// Other spellings of those prefixes. The Disease Ontology adds a release's date to SNOMED's.
const SPELLINGS = [
  [/^(O?MIM:PS|O?MIM\.?PS:(PS)?)/, "OMIMPS:"],
  [/^MIM:/, "OMIM:"],
  [/^MSH:/, "MESH:"],
  [/^NCI:/, "NCIT:"],
  [/^(ORDO|ORPHA):/, "ORPHANET:"],
  [/^UMLS_CUI:/, "UMLS:"],
  [/^ICD10WHO:/, "ICD10:"],
  [/^(SCTID|SNOMEDCT_\w+):/, "SNOMEDCT:"],
];

const usual = (id) => SPELLINGS.reduce((text, pair) => text.replace(...pair), id.toUpperCase());

export const isOmim = (id) => /^OMIM(PS)?:/.test(usual(id));

/** The address of an id's page, if its prefix is known. */
export function addressOf(id) {
  const [, prefix, code] = usual(id).match(/^(\w+):(.+)/) ?? [];
  return SITES.has(prefix) ? SITES.get(prefix) + encodeURIComponent(code) : null;
}
