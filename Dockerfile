# The MCP server over HTTP. See docs/mcp.md.
FROM python:3.12-slim

COPY . /src
RUN pip install --no-cache-dir /src

# The embedding model goes into the image, so that the server needs no network but its database.
ENV HF_HOME=/opt/models
RUN python -c "from assistant.providers.minilm import MiniLM; MiniLM().load()"
RUN chmod -R a+rX /opt/models

RUN useradd --create-home quipu && install -d -o quipu -m 700 /data
USER quipu
ENV QUIPU_HOME=/data HF_HUB_OFFLINE=1
VOLUME /data

EXPOSE 8765
HEALTHCHECK CMD python -c "import urllib.request as web; web.urlopen('http://127.0.0.1:8765/health')"
ENTRYPOINT ["quipu"]
CMD ["mcp", "--http", "--host", "0.0.0.0"]
