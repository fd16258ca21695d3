// The drugs that the patients with a diagnosis took, for whatever reason.
// $disease: Disease|Symptom
// $limit: integer = 20
// Example: disease=胃癌
MATCH (p:Patient)-[:HAD_VISIT]->(:Visit)-[:HAS_DISEASE|HAS_SYMPTOM]->(d:Disease|Symptom)
WHERE d.name IN $disease
WITH DISTINCT p
MATCH (p)-[:HAD_VISIT]->(:Visit)-[:TOOK_DRUG]->(m:Drug)
WITH m, count(DISTINCT p.id) AS patients
RETURN m.name AS drug, patients
ORDER BY patients DESC, drug LIMIT $limit
