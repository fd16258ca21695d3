// The patients who have a diagnosis.
// $disease: Disease|Symptom
// Example: disease=胃癌
MATCH (p:Patient)-[:HAD_VISIT]->(v:Visit)-[h:HAS_DISEASE|HAS_SYMPTOM]->(d:Disease|Symptom)
WHERE d.name IN $disease
RETURN p.id AS patient, p.sex AS sex, min(h.noted) AS first_noted, count(DISTINCT v.id) AS visits
ORDER BY patient
