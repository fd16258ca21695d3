"""A small base whose every answer is known. Patients and visits get their ids in this order."""

from contextlib import ExitStack, contextmanager

from etl.coding import load_code_table
from etl.settings import Settings
from etl.workspace import Workspace
from tests.etl.findings import run_marked
from tests.services import neo4j, postgres
from tests.stores import ROOT, note

CODES = ROOT / "docs/tutorial-codes.csv"
PATIENTS = {
    # 1: visits 1 and 2
    "later": [
        ("V1", "2024-03-10", "出院记录", "诊疗经过：{D1|胃癌}伴{S>1|黑便}，2024-03-05予{M2>1|乐沙定}{Q>2|200mg}。\n"
         "出院诊断：{D|胃癌}，{D|高血压}。"),
        ("V2", "2024-04-02", "入院记录", "2024-04-01出现{S|II度骨髓抑制}。\n"
         "{L1|WBC}{R>1|1.8×10^9/L}，{L2|CEA}{R>2|12ng/mL}。\n"
         "2024-04-02予{M3|奥沙利铂}{Q>3|150mg}。\n否认{D-|糖尿病}史。"),
    ],
    # 2: visit 3
    "undated": [
        ("V1", "2024-06-01", "入院记录", "既往{D1|胃窦低分化腺癌}，曾予{T>1|XELOX}，曾有{D|骨髓抑制}。\n"
         "既往{D|高血压}，{D|2型糖尿病}。\n{L2|CEA}{R>2|<10ng/mL}，{L3|尿白细胞}{R>3|1/HP}。\n家族史：父亲患{D@|高血压}。"),
    ],
    # 3: visit 4
    "earlier": [
        ("V1", "2024-09-01", "入院记录", "2020年诊为{D|高血压}。\n2023年5月出现{D|骨髓抑制}。\n"
         "2023年6月诊为{D|脑梗死}。\n"
         "2024-08-01因{D|贲门癌}予{M1|奥沙利铂}{Q>1|130mg/m2}，即{M2|奥沙利铂}{Q>2|200mg}。\n{D?|糖尿病}待排。"),
    ],
    # 4: visit 5
    "sited": [
        ("V1", "2025-01-01", "病理报告", "{A1|胃体}见{D>1|腺癌}。\n予{M2|奥沙利铂}{Q>2|100mg}，无{D-|骨髓抑制}。\n"
         "{L3|CEA}{R>3|7}，{L4|白蛋白}{R>4|30g/L}。"),
    ],
    # 5: visit 6
    "others": [
        ("V1", "2025-02-01", "入院记录", "{D?|胃癌}待排，拟予{M~|奥沙利铂}。\n诊为{D|高血压}，予{M|白蛋白}。\n"
         "无{D-|IV度骨髓抑制}。\n家族史：父亲患{D@|胃癌}，{D@|高血压}。"),
        ("V1", "2025-02-02", "知情同意书", "诊断：{D|胃癌}，{D|骨髓抑制}，{M|奥沙利铂}。"),
    ],
    # 6: visit 7
    "margin": [
        ("V1", "2025-03-01", "入院记录", "{A1|切缘}未见{D->1|胃癌}。\n"
         "{A2|肝}见{D>2|腺癌}，{A3|胃}及{A4|结肠}见{D>3,4|腺癌}。\n"
         "{D|肺动脉高血压}。\n既往史：否认{D-|糖尿病}史。\n家族史：母亲患{D@|高血压}。"),
        ("V1", "2025-03-05", "出院记录", "出院诊断：{D?|2型糖尿病}待排。"),
    ],
    # visit 8
    None: [("V9", None, None, "诊为{D|胃癌}。")],
}  # fmt: skip
NOTES = [
    note(f"N{number}", text, patient, visit_id=visit, noted_at=day, note_type=kind, sex="男", age=60 + number)
    for patient, own in PATIENTS.items()
    for number, (visit, day, kind, text) in enumerate(own)
]


@contextmanager
def study(request, graph):
    """For a fixture whose parameter is `embedded` or `servers`."""
    with ExitStack() as stack:
        urls = {}
        if request.param == "servers":
            urls["warehouse_url"] = stack.enter_context(
                postgres.fresh_database(request.getfixturevalue("postgres_server"))
            )
            if graph:
                neo4j.delete_all_nodes(server := request.getfixturevalue("neo4j_server"))
                urls["graph_url"] = server.url
        home = request.getfixturevalue("tmp_path_factory").mktemp("study")
        workspace = stack.enter_context(Workspace(Settings(home=home, load_graph=graph, **urls)))
        load_code_table(workspace.warehouse, "Disease", CODES)
        run_marked(workspace, request.getfixturevalue("schema"), *NOTES)
        yield workspace
