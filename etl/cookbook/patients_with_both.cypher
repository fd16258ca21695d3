// The patients who have two diagnoses, in any visits.
// $disease: Disease|Symptom
// $other: Disease|Symptom
// Example: disease=高血压 other=糖尿病
MATCH (p:Patient)-[:HAD_VISIT]->(:Visit)-[:HAS_DISEASE|HAS_SYMPTOM]->(d:Disease|Symptom)
WHERE d.name IN $disease OR d.name IN $other
WITH p, count(CASE WHEN d.name IN $disease THEN 1 END) AS one, count(CASE WHEN d.name IN $other THEN 1 END) AS other
WHERE one > 0 AND other > 0
RETURN p.id AS patient, p.sex AS sex
ORDER BY patient
