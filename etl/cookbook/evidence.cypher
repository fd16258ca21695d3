// From one patient's edges to the mentions behind them.
// $patient: integer
// $term: Disease|Symptom|Drug|Surgery|Therapy|Imaging|Exam|LabTest|Vital
// Example: patient=1 term=骨髓抑制
MATCH (p:Patient)-[:HAD_VISIT]->(v:Visit)-[e:HAS_DISEASE|HAS_SYMPTOM|TOOK_DRUG|HAD_SURGERY|HAD_THERAPY|HAD_TEST]->(x)
WHERE p.id = $patient AND x.name IN $term
RETURN v.id AS visit, x.name AS name, e.date AS date, e.entities AS evidence
ORDER BY visit, name
