# Airflow and emrkb in one image. Build from the root of the repository:
#   docker build --file docker/Dockerfile --build-arg DEVICE=cuda .
FROM python:3.11-slim-bookworm AS base

FROM base AS build
ARG DEVICE=cpu
ENV VIRTUAL_ENV=/opt/venv UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1
WORKDIR /src
RUN pip install --no-cache-dir uv==0.14.0 && uv venv "$VIRTUAL_ENV"

# On a CPU the model runs in ONNX Runtime, so PyTorch and the CUDA libraries that it brings stay out.
COPY pyproject.toml requirements.txt ./
RUN case "$DEVICE" in \
        cpu) printf '%s\n' torch transformers > excluded.txt ;; \
        cuda) touch excluded.txt ;; \
        *) echo "DEVICE is cpu or cuda." >&2 && exit 1 ;; \
    esac \
    && uv pip install --requirement pyproject.toml --extra airflow --constraint requirements.txt --excludes excluded.txt

COPY . .
RUN uv pip install --no-deps .

FROM base
# A new volume takes its owner and mode from the folder that it covers.
RUN useradd --uid 50000 --home-dir /opt/airflow --no-create-home emrkb \
    && install --directory --owner emrkb --group emrkb --mode 700 /opt/airflow /opt/airflow/logs /var/lib/emrkb
COPY --from=build /opt/venv /opt/venv
COPY --chown=emrkb dags/emrkb_dags.py /opt/airflow/dags/
ENV PATH=/opt/venv/bin:$PATH AIRFLOW_HOME=/opt/airflow EMRKB_HOME=/var/lib/emrkb
USER 50000
WORKDIR /opt/airflow
CMD ["emrkb", "--help"]
