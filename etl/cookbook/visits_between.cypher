// The visits that began in a range of dates and record a diagnosis.
// $disease: Disease|Symptom
// $since: date
// $until: date
// Example: disease=高血压 since=2025-01-01 until=2025-06-30
MATCH (p:Patient)-[:HAD_VISIT]->(v:Visit)-[:HAS_DISEASE|HAS_SYMPTOM]->(d:Disease|Symptom)
WHERE d.name IN $disease AND v.date >= $since AND v.date <= $until
RETURN DISTINCT p.id AS patient, v.id AS visit, v.date AS date, v.department AS department
ORDER BY patient, date, visit
