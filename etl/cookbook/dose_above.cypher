// The visits with a dose of a drug above a number, in one unit.
// $drug: Drug
// $above: number
// $unit: unit
// Example: drug=奥沙利铂 above=150 unit=mg
MATCH (p:Patient)-[:HAD_VISIT]->(v:Visit)-[t:TOOK_DRUG]->(m:Drug)
WHERE m.name IN $drug AND t.max_dose > $above AND t.dose_unit = $unit
RETURN p.id AS patient, v.id AS visit, m.name AS drug, t.max_dose AS dose, t.entities AS evidence
ORDER BY patient, visit, drug
