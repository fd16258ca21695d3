// The patients with a relative who had a diagnosis, and whether they have it too.
// $disease: Disease|Symptom
// Example: disease=高血压
MATCH (p:Patient)-[:HAD_VISIT]->(:Visit)-[:FAMILY_HISTORY_OF]->(d:Disease|Symptom)
WHERE d.name IN $disease
WITH DISTINCT p
RETURN p.id AS patient, EXISTS {
  MATCH (p)-[:HAD_VISIT]->(:Visit)-[:HAS_DISEASE|HAS_SYMPTOM]->(x:Disease|Symptom) WHERE x.name IN $disease
} AS has_it
ORDER BY patient
