// The patients with anything under a code or a range of codes.
// $code: code
// Example: code=C16
MATCH (c:Code)-[:UNDER*0..]->(top:Code)
WHERE top.key IN $code
WITH DISTINCT c
MATCH (p:Patient)-[:HAD_VISIT]->(:Visit)-[h:HAS_CODE]->(c)
RETURN p.id AS patient, p.sex AS sex, min(h.noted) AS first_noted
ORDER BY patient
