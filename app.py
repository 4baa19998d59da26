"""The WSGI entry: `gunicorn app:server`."""

from lvqdash.web.app import create_app

server = create_app(wait_for_kernels=False).server
