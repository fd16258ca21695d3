"""A secrets backend that gives the warehouse's URL to a run's first task, and then cannot be reached."""

import os

from airflow.sdk import get_current_context
from airflow.sdk.bases.secrets_backend import BaseSecretsBackend


class FailingVault(BaseSecretsBackend):
    def get_conn_value(self, conn_id, team_name=None):
        if get_current_context()["ti"].task_id != "discover":
            raise TimeoutError
        return os.environ["VAULT_WAREHOUSE_URL"] if conn_id == "emrkb_warehouse" else None
