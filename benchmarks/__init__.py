from pathlib import Path

INVENTED = Path(__file__).parents[1] / "recipes/clinical/invented.jsonl"
