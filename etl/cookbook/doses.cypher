// The doses of a drug among the patients with a diagnosis.
// $disease: Disease|Symptom
// $drug: Drug
// Example: disease=胃癌 drug=奥沙利铂
MATCH (p:Patient)-[:HAD_VISIT]->(:Visit)-[:HAS_DISEASE|HAS_SYMPTOM]->(d:Disease|Symptom)
WHERE d.name IN $disease
WITH DISTINCT p
MATCH (p)-[:HAD_VISIT]->(v:Visit)-[t:TOOK_DRUG]->(m:Drug)
WHERE m.name IN $drug
UNWIND t.doses AS dose
RETURN m.name AS drug, dose, count(DISTINCT p.id) AS patients
ORDER BY patients DESC, drug, dose
