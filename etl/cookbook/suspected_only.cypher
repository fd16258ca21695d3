// The patients in whom a diagnosis was suspected and never made.
// $disease: Disease|Symptom
// Example: disease=肺癌
MATCH (p:Patient)-[:HAD_VISIT]->(:Visit)-[s:SUSPECTS]->(d:Disease|Symptom)
WHERE d.name IN $disease
WITH p, min(s.noted) AS first_suspected
WHERE NOT EXISTS {
  MATCH (p)-[:HAD_VISIT]->(:Visit)-[:HAS_DISEASE|HAS_SYMPTOM]->(x:Disease|Symptom) WHERE x.name IN $disease
}
RETURN p.id AS patient, first_suspected
ORDER BY patient
