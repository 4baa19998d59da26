FROM python:3.11-slim

# The kernels are compiled for any processor, so that the image starts at once wherever it was built.
ENV PYTHONUNBUFFERED=1 \
    PIP_NO_CACHE_DIR=1 \
    NUMBA_CPU_NAME=generic \
    LVQDASH_KERNEL_DIR=/app/kernels \
    LVQDASH_CACHE_DIR=/tmp/lvqdash
WORKDIR /app

COPY requirements.txt ./
# The libraries' own tests, their debugging scripts and Plotly's parts for Jupyter are never loaded.
RUN pip install -r requirements.txt \
    && cd "$(python -c "import sysconfig; print(sysconfig.get_path('purelib'))")" \
    && find numba numpy scipy sklearn -type d -name tests -prune -exec rm -r {} + \
    && find dash \( -name '*.js.map' -o -name '*.dev.js' \) -delete \
    && rm -r plotly/labextension plotly/package_data/widgetbundle.js

COPY pyproject.toml README.md source/
COPY assets source/assets
COPY lvqdash source/lvqdash
RUN pip install --no-deps ./source && rm -r source
RUN python -c "from lvqdash.web.app import create_app; create_app()" && chmod -R a+rX kernels

USER 10001:10001
EXPOSE 8050
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import http.client, lvqdash.settings as settings; server = http.client.HTTPConnection('127.0.0.1', settings.port(), timeout=4); server.request('GET', '/healthz'); assert server.getresponse().status == 200"]
CMD ["lvqdash", "serve", "--host", "0.0.0.0"]
