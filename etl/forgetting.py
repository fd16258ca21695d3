"""Removes a patient from both stores."""

from etl.errors import SettingsError
from etl.sources.errors import BadValueError
from etl.sources.values import to_id
from etl.stages import load_graph
from etl.workspace import Workspace
from warehouse import forgetting


def forget_patient(workspace: Workspace, hospital_id: str) -> int:
    """Returns how many notes went. If the graph is away, this raises, and can be called again."""
    try:
        patient = to_id(hospital_id)  # as the readers would have read it
    except BadValueError:
        patient = None
    if not patient:
        raise SettingsError("That is not a patient id: give it as the hospital's export has it.")
    notes = forgetting.forget(workspace.existing_warehouse, workspace.settings.system, patient)
    load_graph(workspace)
    mark = workspace.graph.mark()
    forgetting.purge(workspace.warehouse, mark.revision if mark else 0)
    return notes
