"""The web app's pages. They are shells: the scripts in `web/static/` fill them from the API."""
