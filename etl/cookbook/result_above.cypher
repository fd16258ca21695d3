// The visits with a test's result above a number, in one unit or in any.
// $test: LabTest|Vital
// $above: number
// $unit: unit = any
// Example: test=CEA above=5 unit=ng/ml
MATCH (p:Patient)-[:HAD_VISIT]->(v:Visit)-[t:HAD_TEST]->(x:LabTest|Vital)
WHERE x.name IN $test AND t.max_result > $above AND ($unit = 'any' OR t.result_unit = $unit)
RETURN p.id AS patient, v.id AS visit, t.max_result AS result, t.result_unit AS unit, t.entities AS evidence
ORDER BY patient, visit
