// The treated patients with a diagnosis, and whether they had an outcome: `later` is true where the dates prove it.
// $disease: Disease|Symptom
// $treatment: Drug|Surgery|Therapy
// $outcome: Disease|Symptom
// Example: disease=胃癌 treatment=奥沙利铂 outcome=骨髓抑制
MATCH (p:Patient)-[:HAD_VISIT]->(:Visit)-[:HAS_DISEASE|HAS_SYMPTOM]->(d:Disease|Symptom)
WHERE d.name IN $disease
WITH DISTINCT p
MATCH (p)-[:HAD_VISIT]->(:Visit)-[t:TOOK_DRUG|HAD_SURGERY|HAD_THERAPY]->(m:Drug|Surgery|Therapy)
WHERE m.name IN $treatment
WITH p, min(CASE WHEN t.noted < t.date_end THEN t.noted ELSE coalesce(t.date_end, t.noted) END) AS treated_by
OPTIONAL MATCH (p)-[:HAD_VISIT]->(:Visit)-[h:HAS_DISEASE|HAS_SYMPTOM]->(o:Disease|Symptom)
WHERE o.name IN $outcome
WITH p, treated_by, count(o.name) AS outcomes, max(h.last_date) AS last_outcome
RETURN p.id AS patient, treated_by, outcomes > 0 AS outcome, CASE WHEN last_outcome > treated_by THEN true END AS later
ORDER BY patient
