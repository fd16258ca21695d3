// The symptoms that the notes tie to a disease.
// $disease: Disease
// $limit: integer = 20
// Example: disease=胃癌
MATCH (d:Disease)-[r:PRESENTS_WITH]->(s:Symptom)
WHERE d.name IN $disease
RETURN d.name AS disease, s.name AS symptom, r.patients AS patients
ORDER BY patients DESC, disease, symptom LIMIT $limit
