# From the repository's root: docker build -f deploy/Dockerfile -t matome .
FROM python:3.12-slim AS build
ARG EXTRAS=postgres
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY bot bot
COPY core core
COPY migrations migrations
RUN python -m venv /opt/matome && /opt/matome/bin/pip install --no-cache-dir ".[${EXTRAS}]"

FROM python:3.12-slim
COPY --from=build /opt/matome /opt/matome
RUN useradd --system --uid 10001 matome && install -d -o matome -m 700 /data
USER matome
WORKDIR /data
VOLUME /data
ENV PATH=/opt/matome/bin:$PATH MATOME_METRICS_PORT=9464
HEALTHCHECK --start-period=60s CMD ["python", "-c", \
    "import os, urllib.request as r; r.urlopen(f\"http://127.0.0.1:{os.environ['MATOME_METRICS_PORT']}/healthz\")"]
ENTRYPOINT ["matome"]
CMD ["run"]
