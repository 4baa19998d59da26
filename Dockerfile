FROM python:3.11-slim

# The kernels are compiled for any processor, so that the image starts at once wherever it was built.
ENV PYTHONUNBUFFERED=1 \
    PIP_NO_CACHE_DIR=1 \
    NUMBA_CPU_NAME=generic \
    LVQDASH_KERNEL_DIR=/app/kernels \
    LVQDASH_CACHE_DIR=/tmp/lvqdash \
    LVQDASH_PORT=8050
WORKDIR /app

COPY requirements.txt ./
RUN pip install -r requirements.txt

COPY pyproject.toml README.md source/
COPY assets source/assets
COPY lvqdash source/lvqdash
RUN pip install --no-deps ./source && rm -r source
RUN python -c "from lvqdash.web.app import create_app; create_app()" && chmod -R a+rX kernels

USER 10001:10001
EXPOSE 8050
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import json, os, urllib.request as web; assert json.load(web.build_opener(web.ProxyHandler({})).open(f'http://127.0.0.1:{os.environ[\"LVQDASH_PORT\"]}/healthz', timeout=4))['status'] == 'ok'"]
CMD ["lvqdash", "serve", "--host", "0.0.0.0"]
