import os

from django.core.wsgi import get_wsgi_application

from guards import load_model

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "harborconsole.settings")
application = get_wsgi_application()
# Without its model the guard cannot check anything, so the server must not start.
load_model()
