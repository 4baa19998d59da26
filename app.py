"""The WSGI entry: `gunicorn app:server`."""

from lvqdash.web.app import create_app

server = create_app().server
