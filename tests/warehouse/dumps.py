"""Seeded dumps in which notes are edited, resent, split and deleted."""

from random import Random

from tests.stores import dump, note

TEXTS = [
    "诊为高血压，予氨氯地平5mg口服。",
    "诊为高血压，予氨氯地平10mg口服。否认糖尿病。",
    "诊为糖尿病，予二甲双胍。",
    "否认高血压。",
    "精神可。",
]


def random_dumps(folder, seed):
    random = Random(seed)

    def row():
        return note(
            random.choice("12"),
            random.choice(TEXTS),
            random.choice(["P1", "P2", "P3", None]),
            visit_id=random.choice(["V1", "V2", None]),
            noted_at=random.choice(["2026-01-01", "2026-01-02"]),
            updated_at=random.choice([None, None, "2026-03-03", "2026-03-05"]),
            sex=random.choice(["男", "男", "女", None]),
            deleted=random.random() < 0.15,
        )

    rows = [row() for _ in range(24)]
    days = [random.randint(1, 6) for _ in range(7)]
    return [dump(folder / f"2026-03-0{day}" / f"{n}.jsonl", *random.choices(rows, k=6)) for n, day in enumerate(days)]
