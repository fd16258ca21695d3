// The other diseases of the patients who have a diagnosis.
// $disease: Disease|Symptom
// $limit: integer = 20
// Example: disease=高血压
MATCH (p:Patient)-[:HAD_VISIT]->(:Visit)-[:HAS_DISEASE|HAS_SYMPTOM]->(d:Disease|Symptom)
WHERE d.name IN $disease
WITH DISTINCT p
MATCH (p)-[:HAD_VISIT]->(:Visit)-[:HAS_DISEASE]->(other:Disease)
WITH other, count(DISTINCT p.id) AS patients
WHERE NOT other.name IN $disease
RETURN other.name AS disease, patients
ORDER BY patients DESC, disease LIMIT $limit
