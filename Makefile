BIN := .venv/bin
UV := $(BIN)/uv
INSTALLED := .venv/.installed

DEMO_QUERY := MATCH (d:Disease)-[t:TREATED_WITH]->(m:Drug) \
	RETURN d.name AS disease, m.name AS drug, t.patients AS patients \
	ORDER BY patients DESC, disease, drug LIMIT 10

# uv compiles no bytecode, so without this every start would compile the libraries again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo airflow test test-slow lint services services-stop benchmark requirements

# Empty URLs mean the embedded stores: invented notes must never land in a real database.
demo: override export EMRKB_WAREHOUSE_URL :=
demo: override export EMRKB_GRAPH_URL :=
demo: override export EMRKB_HOME := emrkb-data/demo
demo: $(INSTALLED)
	$(BIN)/emrkb run samples
	$(BIN)/emrkb cypher "$(DEMO_QUERY)"

airflow: $(INSTALLED)
	@$(BIN)/python -m tests.services airflow

test: $(INSTALLED)
	$(BIN)/pytest $(ARGS)

test-slow: $(INSTALLED)
	$(BIN)/pytest -m slow $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

services: $(INSTALLED)
	@$(BIN)/python -m tests.services start

services-stop: $(INSTALLED)
	@$(BIN)/python -m tests.services stop

benchmark: $(INSTALLED)
	$(BIN)/python -m benchmarks $(ARGS)

# Keeps every pin that still fits pyproject.toml. ARGS=--upgrade moves them all forward.
requirements: | $(UV)
	$(UV) pip compile pyproject.toml --all-extras --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make requirements" --output-file requirements.txt --quiet $(ARGS)

$(INSTALLED): requirements.txt pyproject.toml | $(UV)
	$(UV) pip install --quiet --python $(BIN)/python --requirement requirements.txt --editable .
	touch $@

# uv installs torch and Airflow many times faster than pip. A .venv that uv made has no pip, hence ensurepip.
$(UV):
	test -f $(BIN)/activate || python3 -m venv .venv
	$(BIN)/python -m ensurepip > /dev/null
	$(BIN)/python -m pip install --quiet uv==0.14.0
