FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv==0.14.0
ENV UV_COMPILE_BYTECODE=1 UV_PROJECT_ENVIRONMENT=/opt/reverie
WORKDIR /source
ARG EXTRAS="--extra postgres --extra slack --extra qdrant --extra neo4j --extra s3"
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-dev --no-install-project $EXTRAS
COPY README.md LICENSE ./
COPY src src
RUN uv sync --locked --no-dev --no-editable $EXTRAS

FROM python:3.11-slim
RUN useradd --create-home --uid 1000 reverie && install -d -o reverie /data
COPY --from=build /opt/reverie /opt/reverie
# /data holds the embedding model, and the store unless REVERIE_DB names another.
ENV PATH=/opt/reverie/bin:$PATH HF_HOME=/data/models XDG_DATA_HOME=/data
USER reverie
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["reverie"]
CMD ["serve", "--host", "0.0.0.0"]
