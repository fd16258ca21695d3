"""Takes the place of discovery and ingestion when the notes come from the warehouse itself."""

from etl.plan import Plan
from etl.staging import Staged
from etl.workspace import Workspace
from warehouse.reprocessing import find_outdated


def select_outdated(workspace: Workspace, run: Staged) -> int:
    """Plans shards of the notes that another version of the model, or older masking, left. Returns how many."""
    plan, schema, size = Plan("reprocess"), workspace.model.config.schema.name, workspace.settings.shard_characters
    versions = workspace.model_version, workspace.masking_version
    for note_ids in find_outdated(workspace.existing_warehouse, schema, *versions, size):
        run.shard(plan.shards).write_json("note_ids", note_ids)
        plan.shards += 1
    plan.save(run, "ingested")
    return plan.shards
