// The patients who have one diagnosis, and neither have nor are suspected of another.
// $disease: Disease|Symptom
// $without: Disease|Symptom, may match nothing
// Example: disease=高血压 without=糖尿病
MATCH (p:Patient)-[:HAD_VISIT]->(:Visit)-[:HAS_DISEASE|HAS_SYMPTOM]->(d:Disease|Symptom)
WHERE d.name IN $disease
WITH DISTINCT p
WHERE NOT EXISTS {
  MATCH (p)-[:HAD_VISIT]->(:Visit)-[:HAS_DISEASE|HAS_SYMPTOM|SUSPECTS]->(x:Disease|Symptom) WHERE x.name IN $without
}
RETURN p.id AS patient, p.sex AS sex
ORDER BY patient
