// The patients in whom the dates prove that one diagnosis held after another.
// $first: Disease|Symptom
// $second: Disease|Symptom
// Example: first=高血压 second=脑梗死
MATCH (p:Patient)-[:HAD_VISIT]->(:Visit)-[b:HAS_DISEASE|HAS_SYMPTOM]->(y:Disease|Symptom)
WHERE y.name IN $second
WITH p, max(b.last_date) AS second_on
MATCH (p)-[:HAD_VISIT]->(:Visit)-[a:HAS_DISEASE|HAS_SYMPTOM]->(x:Disease|Symptom)
WHERE x.name IN $first
WITH p, second_on, min(CASE WHEN a.noted < a.date_end THEN a.noted ELSE coalesce(a.date_end, a.noted) END) AS first_by
WHERE second_on > first_by
RETURN p.id AS patient, first_by, second_on
ORDER BY patient
