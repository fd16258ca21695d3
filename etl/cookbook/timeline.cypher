// One patient's diagnoses and treatments, by note and then by their own dates.
// $patient: integer
// Example: patient=1
MATCH (p:Patient)-[:HAD_VISIT]->(:Visit)-[e:HAS_DISEASE|TOOK_DRUG|HAD_SURGERY|HAD_THERAPY]->(x)
WHERE p.id = $patient
RETURN e.noted AS noted, e.date AS date, e.date_precision AS precision, e.historical AS historical, x.name AS name,
       e.doses AS doses
ORDER BY noted, date, name
