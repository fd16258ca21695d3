// The codes in use under a code or a range of codes, with their patients.
// $code: code
// Example: code=C16
MATCH (c:Code)-[:UNDER*0..]->(top:Code)
WHERE top.key IN $code
WITH DISTINCT c
MATCH (p:Patient)-[:HAD_VISIT]->(:Visit)-[:HAS_CODE]->(c)
RETURN c.code AS code, c.term AS term, count(DISTINCT p.id) AS patients
ORDER BY code
