// What the notes say was given for a diagnosis.
// $disease: Disease|Symptom
// $limit: integer = 20
// Example: disease=胃癌
MATCH (d:Disease|Symptom)-[r:TREATED_WITH]->(t:Drug|Surgery|Therapy)
WHERE d.name IN $disease
RETURN d.name AS disease, t.name AS treatment, r.patients AS patients
ORDER BY patients DESC, disease, treatment LIMIT $limit
