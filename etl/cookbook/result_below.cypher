// The visits with a test's result below a number, in one unit or in any.
// $test: LabTest|Vital
// $below: number
// $unit: unit = any
// Example: test=白细胞 below=3 unit=10^9/l
MATCH (p:Patient)-[:HAD_VISIT]->(v:Visit)-[t:HAD_TEST]->(x:LabTest|Vital)
WHERE x.name IN $test AND t.min_result < $below AND ($unit = 'any' OR t.result_unit = $unit)
RETURN p.id AS patient, v.id AS visit, t.min_result AS result, t.result_unit AS unit, t.entities AS evidence
ORDER BY patient, visit
