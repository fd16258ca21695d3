"""A schema with every awkward name that a user's corpus might bring, and a note in it."""

from extraction.schema import Schema
from tests.stores import note

TYPES = ["疾病和诊断", "Test_Value", "Lab Test", "a`b", "预后", "test", "TEST", "disease", "it's 1.0=(a:b)", "patient"]
AWKWARD = Schema.from_dict(
    {
        "name": "awkward",
        "entities": {
            name: {"mark": mark, "edge": f"HAS_{name}"} for mark, name in zip("ABCDEFGHIJ", TYPES, strict=True)
        },
        "relations": {
            "预后": {"heads": ["疾病和诊断"], "tails": ["预后"]},
            "HAS_Test_Value": {"heads": ["Lab Test"], "tails": ["Test_Value"], "attribute": "values"},
            "HAS_DOSE": {"heads": ["a`b"], "tails": ["test"]},  # an attribute in the clinical schema, but not here
            "has_dose": {"heads": ["a`b"], "tails": ["TEST"]},
        },
    }
)
WORDS = "甲乙丙丁戊己庚辛壬癸"
AWKWARD_NOTE = note("awkward", "{A1|甲}{B>2|乙}{C2|丙}{D3|丁}{E>1|戊}{F>3|己}{G>3|庚}{H|辛}{I|壬}{J|癸}", visit_id="V1")
